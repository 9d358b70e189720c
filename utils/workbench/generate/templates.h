// The idioms, by the kind of their result.
#pragma once

extern const char integer_templates[];
extern const char condition_templates[];
extern const char float_templates[];
