// New and changed instructions wait on a stack, and enter the table at the next search, newest
// first. Of two equal instructions only the first to enter is ever found.
#include "mir/build/cse.h"

#include "mir/support/map.h"

enum { STATE_ABSENT, STATE_WAITING, STATE_LISTED };
enum { FIRST_BUCKET_COUNT = 64 };

struct CseTable {
    Observer observer;
    Function *function;
    bool constants_only;
    Instr **buckets;
    uint32_t bucket_count;
    uint32_t count;
    InstrList waiting;
};

// An instruction or a request for one. Results count only by their type, class and bank.
typedef struct {
    const Block *block;
    const InstrRequest *request;
    const Instr *instr; // has the results where the request has no destinations
} Key;

bool cse_covers(const CseTable *table, Opcode opcode)
{
    switch (opcode) {
    case G_CONSTANT:
    case G_FCONSTANT:
    case G_IMPLICIT_DEF:
        return true;
    case G_ADD:
    case G_SUB:
    case G_MUL:
    case G_UDIV:
    case G_SDIV:
    case G_UREM:
    case G_SREM:
    case G_AND:
    case G_OR:
    case G_XOR:
    case G_SHL:
    case G_LSHR:
    case G_ASHR:
    case G_ANYEXT:
    case G_SEXT:
    case G_ZEXT:
    case G_TRUNC:
    case G_SEXT_INREG:
    case G_UNMERGE_VALUES:
    case G_EXTRACT:
    case G_PTR_ADD:
    case G_SELECT:
    case G_BUILD_VECTOR:
    case G_BUILD_VECTOR_TRUNC:
    case G_FADD:
    case G_FSUB:
    case G_FMUL:
    case G_FDIV:
    case G_FABS:
    case G_FMINNUM:
    case G_FMAXNUM:
    case G_FMINNUM_IEEE:
    case G_FMAXNUM_IEEE:
        return !table->constants_only;
    default:
        return false;
    }
}

static Dest result_shape(const CseTable *table, const Key *key, unsigned index)
{
    Dest dest = key->instr ? reg_dest(instr_reg(key->instr, index)) : key->request->dests[index];
    dest.type = type_in_release(table->function, dest.type);
    if (!reg_is_virtual(dest.reg))
        return dest;
    const VirtualReg *info = reg_info(table->function, dest.reg);
    return (Dest){.type = info->type, .reg_class = info->reg_class, .bank = info->bank};
}

static uint64_t operand_hash(const Operand *operand)
{
    switch (operand->kind) {
    case OPERAND_REG:
        return operand->reg.id;
    case OPERAND_IMM:
        return (uint64_t)operand->imm;
    case OPERAND_INT:
        return wide_word(operand->integer, 0);
    case OPERAND_FLOAT:
        return operand->real.bits;
    default:
        return 0;
    }
}

static bool operands_equal(const Operand *a, const Operand *b)
{
    if (a->kind != b->kind || operand_hash(a) != operand_hash(b))
        return false;
    if (a->kind == OPERAND_INT)
        return wide_equal(a->integer, b->integer);
    if (a->kind == OPERAND_FLOAT)
        return a->real.format == b->real.format && a->real.high_bits == b->real.high_bits;
    return a->kind == OPERAND_REG || a->kind == OPERAND_IMM;
}

static uint32_t key_hash(const CseTable *table, const Key *key)
{
    const InstrRequest *request = key->request;
    uint64_t hash = hash_mix(request->opcode, (uint64_t)key->block->number << 16);
    if (request->dest_count > 0)
        hash = hash_mix(hash, result_shape(table, key, 0).type.word);
    for (unsigned i = 0; i < request->source_count; i++)
        hash = hash_mix(hash, operand_hash(&request->sources[i]));
    return (uint32_t)hash;
}

static bool key_matches(const CseTable *table, const Key *key, const Instr *instr)
{
    const InstrRequest *request = key->request;
    if (instr->opcode != request->opcode || instr->block != key->block ||
        instr->flags != request->flags ||
        instr->operand_count != request->dest_count + request->source_count)
        return false;
    for (unsigned i = 0; i < request->source_count; i++)
        if (!operands_equal(&request->sources[i], &instr->operands[request->dest_count + i]))
            return false;
    for (unsigned i = 0; i < request->dest_count; i++) {
        Dest wanted = result_shape(table, key, i);
        Dest found = result_shape(table, &(Key){.instr = instr}, i);
        if (!type_is_same(wanted.type, found.type) || wanted.reg_class != found.reg_class ||
            wanted.bank != found.bank)
            return false;
    }
    return true;
}

static Instr **bucket_of(const CseTable *table, uint32_t hash)
{
    return &table->buckets[hash & (table->bucket_count - 1)];
}

static Instr *look_up(const CseTable *table, const Key *key, uint32_t hash)
{
    Instr *instr = *bucket_of(table, hash);
    while (instr && (instr->cse_hash != hash || !key_matches(table, key, instr)))
        instr = instr->cse_next;
    return instr;
}

static void link_into_bucket(CseTable *table, Instr *instr)
{
    Instr **bucket = bucket_of(table, instr->cse_hash);
    instr->cse_next = *bucket;
    *bucket = instr;
}

static void grow(CseTable *table)
{
    Instr **old = table->buckets;
    uint32_t old_count = table->bucket_count;
    table->bucket_count = old_count ? 4 * old_count : FIRST_BUCKET_COUNT;
    table->buckets = ARENA_ARRAY(table->function->arena, Instr *, table->bucket_count);
    for (uint32_t i = 0; i < old_count; i++) {
        while (old[i]) {
            Instr *instr = old[i];
            old[i] = instr->cse_next;
            link_into_bucket(table, instr);
        }
    }
}

static void enter(CseTable *table, Instr *instr)
{
    instr->cse_state = STATE_ABSENT;
    if (!cse_covers(table, instr->opcode))
        return;

    unsigned results = instr_result_count(instr);
    InstrRequest request = {.opcode = instr->opcode,
                            .flags = instr->flags,
                            .dest_count = results,
                            .sources = instr->operands + results,
                            .source_count = instr->operand_count - results};
    Key key = {instr->block, &request, instr};
    instr->cse_hash = key_hash(table, &key);
    if (look_up(table, &key, instr->cse_hash))
        return;
    if (++table->count > table->bucket_count)
        grow(table);
    link_into_bucket(table, instr);
    instr->cse_state = STATE_LISTED;
}

void cse_forget(CseTable *table, Instr *instr)
{
    if (instr->cse_state == STATE_LISTED) {
        Instr **link = bucket_of(table, instr->cse_hash);
        while (*link != instr)
            link = &(*link)->cse_next;
        *link = instr->cse_next;
        table->count--;
    }
    instr->cse_state = STATE_ABSENT;
}

Instr *cse_find(CseTable *table, const Block *block, const InstrRequest *request)
{
    while (table->waiting.count > 0) {
        Instr *instr = VEC_POP(&table->waiting);
        if (instr->cse_state == STATE_WAITING)
            enter(table, instr);
    }
    Key key = {block, request, NULL};
    return look_up(table, &key, key_hash(table, &key));
}

static void on_erasing(Observer *observer, Instr *instr)
{
    cse_forget(CONTAINER_OF(observer, CseTable, observer), instr);
}

static void on_new_form(Observer *observer, Instr *instr)
{
    CseTable *table = CONTAINER_OF(observer, CseTable, observer);
    cse_forget(table, instr);
    if (!cse_covers(table, instr->opcode))
        return;
    instr->cse_state = STATE_WAITING;
    if (table->waiting.count == 0 || VEC_LAST(&table->waiting) != instr)
        VEC_PUSH(table->function->arena, &table->waiting, instr);
}

CseTable *cse_open(Function *function, bool constants_only)
{
    CseTable *table = ARENA_NEW(function->arena, CseTable);
    table->function = function;
    table->constants_only = constants_only;
    table->observer = (Observer){.inserted = on_new_form,
                                 .erasing = on_erasing,
                                 .changing = on_new_form,
                                 .changed = on_new_form};
    grow(table);
    FOR_EACH_BLOCK(block, function) {
        FOR_EACH_INSTR(instr, block)
            enter(table, instr);
    }
    function_add_observer(function, &table->observer);
    return table;
}

void cse_close(CseTable *table)
{
    function_remove_observer(table->function, &table->observer);
}
