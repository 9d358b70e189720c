// The file is the header, the sections in the order of their numbers, and the section table.
#include "isel/object/elf.h"

#include "mir/support/bits.h"

#include <elf.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__,
               "records are written as they are in memory");

enum { NO_SECTION, STRINGS, CODE, RELOCATIONS, SYMBOLS, SECTION_COUNT };
enum { CODE_SYMBOL = 1 };

typedef struct {
    Elf64_Shdr headers[SECTION_COUNT];
    Buffer contents[SECTION_COUNT];
} Sections;

#define PUT_RECORD(out, ...) \
    put_text(out, (Text){(const char *)&(__VA_ARGS__), sizeof(__VA_ARGS__)})

ObjectSymbol *object_symbol(ObjectFile *object, Text name)
{
    ObjectSymbol *symbol = map_get(&object->symbols_by_name, name);
    if (symbol)
        return symbol;
    symbol = ARENA_NEW(object->arena, ObjectSymbol);
    *symbol = (ObjectSymbol){text_copy(object->arena, name), .binding = STB_GLOBAL};
    map_put(object->arena, &object->symbols_by_name, symbol->name, symbol);
    VEC_PUSH(object->arena, &object->symbols, symbol);
    return symbol;
}

static uint32_t add_string(Sections *sections, Text text)
{
    Buffer *strings = &sections->contents[STRINGS];
    uint32_t offset = (uint32_t)strings->size;
    put_text(strings, text);
    put_char(strings, '\0');
    return offset;
}

static uint32_t symbol_count(const Sections *sections)
{
    return (uint32_t)(sections->contents[SYMBOLS].size / sizeof(Elf64_Sym));
}

static void add_symbols(Sections *sections, ObjectFile *object, bool local_ones)
{
    for (uint32_t i = 0; i < object->symbols.count; i++) {
        ObjectSymbol *symbol = object->symbols.items[i];
        if ((symbol->binding == STB_LOCAL) != local_ones)
            continue;
        symbol->index = symbol_count(sections);
        Elf64_Sym record = {
            .st_name = add_string(sections, symbol->name),
            .st_info =
                (uint8_t)ELF64_ST_INFO(symbol->binding, symbol->is_defined ? STT_FUNC : STT_NOTYPE),
            .st_other = symbol->visibility,
            .st_shndx = symbol->is_defined ? CODE : SHN_UNDEF,
            .st_value = symbol->offset,
            .st_size = symbol->size,
        };
        PUT_RECORD(&sections->contents[SYMBOLS], record);
    }
}

// As assemblers do, this refers to a local symbol by its place in the section.
static void add_relocation(Sections *sections, const Relocation *relocation)
{
    const ObjectSymbol *symbol = relocation->symbol;
    bool is_local = symbol->binding == STB_LOCAL;
    uint64_t addend = (uint64_t)relocation->addend + (is_local ? symbol->offset : 0);
    Elf64_Rel record = {relocation->offset,
                        ELF64_R_INFO(is_local ? CODE_SYMBOL : symbol->index, relocation->type)};
    PUT_RECORD(&sections->contents[RELOCATIONS], record);
    if (sections->headers[RELOCATIONS].sh_type == SHT_RELA)
        PUT_RECORD(&sections->contents[RELOCATIONS], addend);
    else
        memcpy(sections->contents[CODE].data + relocation->offset, &addend, sizeof(uint32_t));
}

static void fill_sections(Sections *sections, ObjectFile *object)
{
    const char *names[] = {"", ".strtab", ".text", object->has_addends ? ".rela.text" : ".rel.text",
                           ".symtab"};
    Elf64_Shdr *headers = sections->headers;
    headers[STRINGS] = (Elf64_Shdr){.sh_type = SHT_STRTAB, .sh_addralign = 1};
    headers[CODE] = (Elf64_Shdr){.sh_type = SHT_PROGBITS,
                                 .sh_flags = SHF_ALLOC | SHF_EXECINSTR,
                                 .sh_addralign = MAX(object->align, 1)};
    headers[RELOCATIONS] =
        (Elf64_Shdr){.sh_type = object->has_addends ? SHT_RELA : SHT_REL,
                     .sh_flags = SHF_INFO_LINK,
                     .sh_link = SYMBOLS,
                     .sh_info = CODE,
                     .sh_addralign = 8,
                     .sh_entsize = object->has_addends ? sizeof(Elf64_Rela) : sizeof(Elf64_Rel)};
    headers[SYMBOLS] = (Elf64_Shdr){.sh_type = SHT_SYMTAB,
                                    .sh_link = STRINGS,
                                    .sh_addralign = 8,
                                    .sh_entsize = sizeof(Elf64_Sym)};
    for (unsigned i = 0; i < SECTION_COUNT; i++)
        headers[i].sh_name = add_string(sections, text_of(names[i]));

    put_text(&sections->contents[CODE], buffer_text(&object->code));
    Elf64_Sym first_symbols[] = {{0}, {.st_info = STT_SECTION, .st_shndx = CODE}};
    PUT_RECORD(&sections->contents[SYMBOLS], first_symbols);
    add_symbols(sections, object, true);
    headers[SYMBOLS].sh_info = symbol_count(sections);
    add_symbols(sections, object, false);
    for (uint32_t i = 0; i < object->relocations.count; i++)
        add_relocation(sections, &object->relocations.items[i]);
}

void put_object(Buffer *out, ObjectFile *object)
{
    Sections sections = {0};
    fill_sections(&sections, object);
    uint64_t end = sizeof(Elf64_Ehdr);
    for (unsigned i = STRINGS; i < SECTION_COUNT; i++) {
        Elf64_Shdr *section = &sections.headers[i];
        section->sh_offset = round_up(end, section->sh_addralign);
        section->sh_size = sections.contents[i].size;
        end = section->sh_offset + section->sh_size;
    }
    Elf64_Ehdr header = {
        .e_ident = {ELFMAG0, ELFMAG1, ELFMAG2, ELFMAG3, ELFCLASS64, ELFDATA2LSB, EV_CURRENT,
                    object->os_abi, object->abi_version},
        .e_type = ET_REL,
        .e_machine = object->machine,
        .e_version = EV_CURRENT,
        .e_shoff = end,
        .e_flags = object->flags,
        .e_ehsize = sizeof(Elf64_Ehdr),
        .e_shentsize = sizeof(Elf64_Shdr),
        .e_shnum = SECTION_COUNT,
        .e_shstrndx = STRINGS,
    };
    size_t start = out->size;
    PUT_RECORD(out, header);
    for (unsigned i = STRINGS; i < SECTION_COUNT; i++) {
        put_repeated(out, '\0', start + sections.headers[i].sh_offset - out->size);
        put_text(out, buffer_text(&sections.contents[i]));
        buffer_release(&sections.contents[i]);
    }
    PUT_RECORD(out, sections.headers);
}
