// Generic code, formatting and allocation.
use std::collections::{BTreeMap, HashMap};

fn main() {
    let mut count = 0;
    for round in 0..15 {
        let mut tree = BTreeMap::new();
        let mut table = HashMap::new();
        for i in 0..30000u64 {
            tree.insert(format!("{}", i * 7919 % 100003 + round), i);
            table.insert(i, i.to_string());
        }
        let mut texts: Vec<_> = table.values().collect();
        texts.sort();
        count += tree.len() + texts.len();
    }
    assert!(count > 0);
}
