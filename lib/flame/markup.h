// Text in HTML and XML.
#pragma once

#include "base/buffer.h"

// Any bytes, as an element's text or a quoted attribute. What XML forbids is shown as \xNN.
void markup_put_text(struct buffer *out, struct span text);
