// Edits a DIExpression, as text.
#include "mir/text/ir/metadata.h"

// llc lets no expression grow past this many words.
enum { MAX_WORDS = 128 };

const Metadata *expression_after_truncation(Function *function, const Metadata *expression,
                                            unsigned from_bits, unsigned to_bits)
{
    Text rest = expression->text;
    if (!text_consume(&rest, "!DIExpression(") || !text_ends_with(rest, ")"))
        return NULL;
    rest.size--;
    Buffer out = {0};
    put_format(&out,
               "!DIExpression(DW_OP_LLVM_convert, %u, DW_ATE_unsigned, "
               "DW_OP_LLVM_convert, %u, DW_ATE_unsigned",
               from_bits, to_bits);
    // The result is a value, not a place. That is said last, but before a fragment.
    bool is_value = false;
    unsigned words = 6;
    for (; text_trim(rest).size > 0; words++) {
        Text word = text_trim(text_split(&rest, ','));
        bool ends = text_is(word, "DW_OP_LLVM_fragment") && !is_value;
        put_format(&out, "%s, %.*s", ends ? ", DW_OP_stack_value" : "", TEXT_ARG(word));
        is_value |= ends || text_is(word, "DW_OP_stack_value");
        words += ends;
    }
    put_string(&out, is_value ? ")" : ", DW_OP_stack_value)");
    Metadata *longer = ARENA_NEW(function->arena, Metadata);
    *longer = (Metadata){buffer_keep(function->arena, &out), expression->kind,
                         .number = NO_METADATA_NUMBER, .slot = NO_METADATA_NUMBER};
    return words + !is_value <= MAX_WORDS ? longer : NULL;
}
