// Builds a function from its document: the header's tables first, and then the body.
#include "mir/text/function_info.h"
#include "mir/text/yaml/layout.h"

static Reg read_reg(Parser *parser, const YamlNode *node)
{
    Scanner in = node_scan(parser, node);
    Reg reg = parse_reg(parser, &in);
    scan_expect_end(&in);
    return reg;
}

static Reg declare_register(Parser *parser, const YamlNode *id, const YamlNode *constraint)
{
    Scanner in = node_scan(parser, id);
    if (!char_is(scan_char(&in, 0), CHAR_DIGIT))
        scan_expected(&in, "an integer literal");
    Reg reg = parse_virtual_reg_name(parser, &in);
    scan_expect_end(&in);
    if (parser->mentions.items[reg_index(reg)].is_declared)
        node_fail(parser, id, "redefinition of virtual register '%%%.*s'", TEXT_ARG(id->text));
    in = node_scan(parser, constraint);
    parse_reg_constraint(parser, &in, reg);
    scan_expect_end(&in);
    return reg;
}

static void read_register_rows(Parser *parser, const Document *document)
{
    for (uint32_t i = 0; i < document->register_row_count; i++) {
        RegisterRow row = document->register_rows[i];
        size_t offset = scan_offset(&parser->in, row.id.data);
        declare_register(parser, &(YamlNode){YAML_KIND_SCALAR, offset, row.id},
                         &(YamlNode){YAML_KIND_SCALAR, offset, row.constraint});
    }
}

static void read_register(Mapping *mapping)
{
    Parser *parser = mapping->parser;
    const YamlNode *id = mapping_require(mapping, "id");
    Reg reg = declare_register(parser, id, mapping_require(mapping, "class"));
    const YamlNode *preferred = mapping_take_filled(mapping, "preferred-register");
    if (preferred && !reg_info(parser->function, reg)->reg_class)
        node_fail(parser, preferred, "preferred register can only be set for normal vregs");
    Reg hint = preferred ? read_reg(parser, preferred) : NO_REG;
    VirtualReg *info = reg_info(parser->function, reg);
    info->preferred = hint;
    NodeList flags = mapping_list(mapping, "flags");
    for (uint32_t i = 0; i < flags.count; i++) {
        Scanner in = node_scan(parser, flags.items[i]);
        info->target_flags |= (uint8_t)named_value(&in, parser->target->virtual_reg_flags,
                                                   scan_rest(&in), "register flag");
    }
}

static void read_live_in(Mapping *mapping)
{
    Parser *parser = mapping->parser;
    FunctionLiveIn live_in = {node_physical_reg(parser, mapping_require(mapping, "reg"))};
    const YamlNode *virtual = mapping_take_filled(mapping, "virtual-reg");
    if (virtual && !reg_is_virtual(live_in.virtual = read_reg(parser, virtual)))
        node_fail(parser, virtual, "expected a virtual register");
    VEC_PUSH(parser->in.arena, &parser->function->live_ins, live_in);
}

static void read_substitution(Mapping *mapping)
{
    DebugSubstitution substitution = {0};
    mapping_read_fields(mapping, substitution_fields, &substitution);
    VEC_PUSH(mapping->parser->in.arena, &mapping->parser->header->substitutions, substitution);
}

static void read_constant(Mapping *mapping)
{
    Parser *parser = mapping->parser;
    *mapping_claim_id(mapping, &parser->constants, "constant") =
        (int)parser->header->constants.count;
    Scanner in = node_scan(parser, mapping_require(mapping, "value"));
    Scanner type = in;
    PoolConstant constant = {.align = ir_read_type(&type, parser->module).align};
    if (!parse_typed_constant(parser, &in, &constant.number))
        constant.text = scan_rest(&in);
    mapping_read_fields(mapping, constant_fields, &constant);
    if (constant.is_target_specific)
        node_fail(parser, mapping->node, "target-specific constants cannot be read");
    VEC_PUSH(in.arena, &parser->header->constants, constant);
}

static void read_jump_table(Mapping *mapping)
{
    Parser *parser = mapping->parser;
    FunctionHeader *header = parser->header;
    *mapping_claim_id(mapping, &parser->jump_tables, "jump table") = (int)header->jump_tables.count;
    BlockList blocks = {0};
    NodeList list = mapping_list(mapping, "blocks");
    for (uint32_t i = 0; i < list.count; i++)
        VEC_PUSH(parser->in.arena, &blocks, node_block(parser, list.items[i]));
    VEC_PUSH(parser->in.arena, &header->jump_tables, blocks);
}

static void read_jump_tables(Mapping *document)
{
    Mapping tables = mapping_child(document, "jumpTable");
    document->parser->header->jump_table_kind =
        mapping_choice(&tables, "kind", jump_table_kind_names);
    mapping_read_each(&tables, "entries", read_jump_table);
    mapping_close(&tables);
}

static void read_machine_metadata(Mapping *document)
{
    Parser *parser = document->parser;
    NodeList list = mapping_list(document, "machineMetadataNodes");
    for (uint32_t i = 0; i < list.count; i++) {
        Scanner in = node_scan(parser, list.items[i]);
        VEC_PUSH(in.arena, &parser->header->metadata,
                 metadata_read_definition(&in, &parser->metadata));
        scan_expect_end(&in);
    }
    metadata_resolve(&parser->in, &parser->metadata, 0);
}

static void refuse_entries(Mapping *document, const char *key)
{
    NodeList list = mapping_list(document, key);
    if (list.count > 0)
        node_fail(document->parser, list.items[0], "'%s' is not used by this target", key);
}

static bool defines_each_reg_once(const Function *function)
{
    for (uint32_t i = 0; i < function->regs.count; i++) {
        const Operand *first = function->regs.items[i].first_operand;
        if (first && operand_is_def(first) &&
            (first->sub_reg || (first->next_of_reg && operand_is_def(first->next_of_reg))))
            return false;
    }
    return true;
}

// The header may turn off a property that holds, but not claim one that does not.
static void read_computed_properties(Mapping *document)
{
    Function *function = document->parser->function;
    FunctionProperties *properties = &function->properties;
    bool no_phis = true;
    FOR_EACH_BLOCK(block, function) {
        FOR_EACH_INSTR(instr, block) {
            no_phis &= instr->opcode != OP_PHI && instr->opcode != G_PHI;
            function->header->has_fake_uses |= instr->opcode == OP_FAKE_USE;
        }
    }
    const bool holds[] = {no_phis, defines_each_reg_once(function), function->regs.count == 0};
    properties->no_phis = holds[0];
    properties->is_ssa = holds[1];
    properties->no_virtual_regs = holds[2];
    mapping_read_fields(document, computed_fields, function->header);
    for (size_t i = 0; i < COUNT_OF(holds); i++) {
        const char *key = computed_fields[i].key.data;
        if (!holds[i] && field_get(&computed_fields[i], function))
            node_fail(document->parser, yaml_tree_find(document->node, key),
                      "the function claims '%s', but its body contradicts that", key);
    }
}

// Not inlined, as its variables would then live across setjmp.
__attribute__((noinline)) static void read_document(Parser *parser, const Document *document)
{
    FunctionHeader *header = parser->header;
    Mapping mapping = mapping_open(parser, document->header);
    mapping_take(&mapping, "body");
    mapping_take(&mapping, "name");
    mapping_read_fields(&mapping, function_fields, header);
    mapping_read_fields(&mapping, later_function_fields, header);
    read_register_rows(parser, document);
    mapping_read_each(&mapping, "registers", read_register);
    mapping_read_each(&mapping, "liveins", read_live_in);
    const YamlNode *callee_saved = mapping_take(&mapping, "calleeSavedRegisters");
    header->has_callee_saved_regs = callee_saved != NULL;
    header->callee_saved_regs = node_regs(parser, callee_saved);
    read_machine_metadata(&mapping);
    parse_block_labels(parser, document);
    read_frame(&mapping);
    refuse_entries(&mapping, "callSites");
    refuse_entries(&mapping, "calledGlobals");
    mapping_read_each(&mapping, "debugValueSubstitutions", read_substitution);
    mapping_read_each(&mapping, "constants", read_constant);
    read_jump_tables(&mapping);

    parse_body(parser, document);
    Mapping info = mapping_child(&mapping, "machineFunctionInfo");
    parser->target->function_info->read(&info, document->header != NULL);
    mapping_close(&info);
    if (document->header)
        read_computed_properties(&mapping);
    else
        parser->function->properties =
            (FunctionProperties){.tracks_liveness = true, .is_ssa = true};
    mapping_close(&mapping);
    check_regs_are_declared(parser);
}

Function *function_read(Arena *arena, const Document *document, const Module *module,
                        const Subtarget *subtarget, Diagnostics *diagnostics)
{
    Function *function = function_create(arena, subtarget);
    function->name = document->name;
    function->module = module;
    function->ir = document->ir;
    function->source = document->source;
    function->diagnostics = diagnostics;
    function->header = ARENA_NEW(arena, FunctionHeader);

    jmp_buf escape;
    Parser parser = {
        .in = {NULL, NULL, document->body_offset, document->source, diagnostics, arena, &escape},
        .function = function,
        .header = function->header,
        .module = module,
        .target = subtarget->target,
        .small_number_limit = 4 * document->lines.count + 64,
        .metadata.outer = &module->metadata,
    };
    parser.small_numbers = ARENA_ARRAY(arena, uint32_t, parser.small_number_limit);
    if (setjmp(escape))
        return NULL;
    read_document(&parser, document);
    return parser.function;
}
