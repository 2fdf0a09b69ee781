// Templates, the C++ library and exceptions, for half a second of CPU.
#include <ctime>
#include <map>
#include <stdexcept>
#include <string>

int main()
{
	long count = 0;
	while (std::clock() < CLOCKS_PER_SEC / 2) {
		std::map<std::string, int> map;
		for (int i = 0; i < 5000; i++)
			count += ++map[std::to_string(i * 7919 % 5003)];
		for (int i = 0; i < 100; i++)
			try {
				count += map.at("absent");
			} catch (const std::out_of_range &) {
				count++;
			}
	}
	return count == 0;
}
