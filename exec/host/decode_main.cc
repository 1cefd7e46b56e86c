/* safesh-decode: turns TOML and XML into JSON. It is a program of its own, so that safesh loads neither
 * library, nor the C++ runtime.
 *
 * Standard input holds documents, each as its length in bytes, a newline and itself. Each gets one line:
 * {"tree": ...} or {"error": ...}. An XML element is {TAG: a list of its children, or else its text}. */

/* TOML 1.1, which cargo and uv accept. */
#define TOML_ENABLE_UNRELEASED_FEATURES 1

#include <algorithm>
#include <expat.h>
#include <iostream>
#include <memory>
#include <sstream>
#include <toml++/toml.h>

namespace
{

constexpr size_t XML_MAX_DEPTH = 200;
constexpr const char *BLANKS = " \t\r\n";

struct element {
    toml::array children;
    std::string text;
};

struct xml_reader {
    XML_Parser parser;
    std::vector<element> open{1}; /* The first holds the root. */
    const char *refusal = nullptr;

    void refuse(const char *why)
    {
        refusal = why;
        XML_StopParser(parser, XML_FALSE);
    }
};

std::string trimmed(std::string text)
{
    text.erase(text.find_last_not_of(BLANKS) + 1);
    return text.erase(0, text.find_first_not_of(BLANKS));
}

void start_element(void *context, const char *, const char **)
{
    auto &reader = *static_cast<xml_reader *>(context);
    reader.open.emplace_back();
    if (reader.open.size() > XML_MAX_DEPTH)
        reader.refuse("it nests too deeply");
}

void end_element(void *context, const char *name)
{
    auto &open = static_cast<xml_reader *>(context)->open;
    element ended = std::move(open.back());
    open.pop_back();
    std::string_view tag = name;
    tag.remove_prefix(tag.rfind(':') + 1);
    open.back().children.push_back(ended.children.empty() ? toml::table{{tag, trimmed(ended.text)}}
                                                          : toml::table{{tag, std::move(ended.children)}});
}

void add_text(void *context, const char *text, int length)
{
    static_cast<xml_reader *>(context)->open.back().text.append(text, static_cast<size_t>(length));
}

void refuse_entity(void *context, const char *, int, const char *, int, const char *, const char *,
                   const char *, const char *)
{
    static_cast<xml_reader *>(context)->refuse("it defines XML entities");
}

/* Names and URLs are ASCII, so any other byte may be misread, whatever encoding the document claims. */
toml::table parse_xml(const std::string &document)
{
    const std::unique_ptr<XML_ParserStruct, decltype(&XML_ParserFree)> parser(XML_ParserCreate("ISO-8859-1"),
                                                                              XML_ParserFree);
    if (!parser)
        throw std::bad_alloc();
    xml_reader reader{parser.get()};
    XML_SetUserData(reader.parser, &reader);
    XML_SetElementHandler(reader.parser, start_element, end_element);
    XML_SetCharacterDataHandler(reader.parser, add_text);
    XML_SetEntityDeclHandler(reader.parser, refuse_entity);
    /* Maven knows HTML's entities, such as &oslash;. This makes expat skip them. */
    XML_UseForeignDTD(reader.parser, XML_TRUE);
    if (XML_Parse(reader.parser, document.data(), static_cast<int>(document.size()), XML_TRUE) ==
        XML_STATUS_OK)
        return std::move(*reader.open.front().children.front().as_table());
    throw std::runtime_error(
        "line " + std::to_string(XML_GetCurrentLineNumber(reader.parser)) + ": " +
        (reader.refusal ? reader.refusal : XML_ErrorString(XML_GetErrorCode(reader.parser))));
}

toml::table decode(const std::string &document)
{
    try {
        const std::string bare = trimmed(document);
        return toml::table{{"tree", bare[0] == '<' ? parse_xml(bare) : toml::parse(document)}};
    } catch (const toml::parse_error &error) {
        return toml::table{
            {"error", "line " + std::to_string(error.source().begin.line) + ": " + error.what()}};
    } catch (const std::exception &error) {
        return toml::table{{"error", error.what()}};
    }
}

} // namespace

int main()
try {
    std::ios::sync_with_stdio(false);
    for (std::streamsize length; std::cin >> length && std::cin.ignore();) {
        std::string document(static_cast<size_t>(length), '\0');
        if (!std::cin.read(document.data(), length))
            return EXIT_FAILURE;
        std::ostringstream json;
        json << toml::json_formatter(decode(document), toml::format_flags::quote_infinities_and_nans |
                                                           toml::format_flags::allow_unicode_strings);
        std::string line = json.str();
        line.erase(std::remove(line.begin(), line.end(), '\n'), line.end());
        std::cout << line << std::endl;
    }
    return std::cout ? EXIT_SUCCESS : EXIT_FAILURE;
} catch (...) {
    return EXIT_FAILURE;
}
