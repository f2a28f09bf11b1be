#include "compiler/driver/device_link.hpp"

#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/Bitcode/BitcodeWriter.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/Linker/Linker.h>
#include <llvm/Object/Archive.h>
#include <llvm/Object/ObjectFile.h>
#include <llvm/Support/FileSystem.h>

#include <set>

#include "api/backend/image.hpp"
#include "compiler/lower/images.hpp"
#include "compiler/lower/ir.hpp"

namespace simcu::compiler {

using namespace llvm;

namespace {

// It holds records: the line "VERSION SYMBOL ARCHITECTURE DEBUG FUSE SIZE", then that many bytes of IR.
constexpr const char* kSection = ".simcu.device_code";

template <class T>
T checked(Expected<T> value, StringRef file) {
  if (!value) throw CompileError("cannot read '" + file.str() + "': " + toString(value.takeError()));
  return std::move(*value);
}

class DeviceLinker {
 public:
  void add_file(const std::string& path) {
    auto contents = MemoryBuffer::getFile(path);
    // The host's link reports a file that is missing.
    if (contents && paths_.insert(path).second) add(files_.emplace_back(std::move(*contents))->getMemBufferRef());
  }

  Arguments link(const Options& options, Toolchain& tools) {
    DeviceCode code;
    for (const std::string& symbol : linked_) units_.erase(symbol);
    if (units_.empty()) return {};
    std::set<int> architectures;
    int oldest_common = 0;
    for (const auto& [symbol, unit] : units_) {
      code.symbols.push_back(symbol);
      code.for_debugger |= unit.for_debugger;
      code.fuse_multiply_add &= unit.fuse_multiply_add;
      oldest_common = std::max(oldest_common, unit.bitcode.begin()->first);
      for (const auto& each : unit.bitcode) architectures.insert(each.first);
    }
    code.source = "the device code linked into " + (options.output.empty() ? "a.out" : options.output);
    code.architectures.assign(architectures.lower_bound(oldest_common), architectures.end());
    code.bitcode_for = [&](int architecture) { return join(architecture, tools.temporary(".bc")); };
    return compile_device_code(options, tools, code);
  }

 private:
  struct Unit {
    std::map<int, StringRef> bitcode;
    bool for_debugger = false;
    bool fuse_multiply_add = true;
  };

  void add(MemoryBufferRef file) {
    const StringRef name = file.getBufferIdentifier();
    const file_magic kind = identify_magic(file.getBuffer());
    if (kind == file_magic::archive) {
      const auto& archive = archives_.emplace_back(checked(object::Archive::create(file), name));
      Error error = Error::success();
      for (const object::Archive::Child& member : archive->children(error))
        add(checked(member.getMemoryBufferRef(), name));
      if (error) checked<int>(std::move(error), name);
    }
    if (kind != file_magic::elf_relocatable) return;
    const auto object = checked(object::ObjectFile::createObjectFile(file), name);
    for (const object::SectionRef& section : object->sections()) {
      if (checked(section.getName(), name) == kSection) read_records(checked(section.getContents(), name), name);
    }
    for (const object::SymbolRef& symbol : object->symbols()) {
      const StringRef text = checked(symbol.getName(), name);
      if (text.starts_with("simcu_") && !(checked(symbol.getFlags(), name) & object::SymbolRef::SF_Undefined))
        linked_.push_back(text.str());
    }
  }

  void read_records(StringRef records, StringRef file) {
    while (!records.empty()) {
      const auto [line, rest] = records.split('\n');
      SmallVector<StringRef> words;
      line.split(words, ' ');
      int architecture = 0;
      std::size_t size = 0;
      if (words.size() != 6 || words[0] != std::to_string(detail::kImageVersion) ||
          words[2].getAsInteger(10, architecture) || words[5].getAsInteger(10, size) || size > rest.size())
        throw CompileError("'" + file.str() + "' was compiled by another version of simcu-nvcc; compile it again");
      Unit& unit = units_[words[1].str()];
      unit.bitcode[architecture] = rest.take_front(size);
      unit.for_debugger = words[3] == "1";
      unit.fuse_multiply_add = words[4] == "1";
      records = rest.drop_front(size);
    }
  }

  std::string join(int architecture, const std::string& path) const {
    LLVMContext context;
    std::unique_ptr<Module> whole;
    for (const auto& [symbol, unit] : units_) {
      const StringRef bitcode = std::prev(unit.bitcode.upper_bound(architecture))->second;
      std::unique_ptr<Module> part = checked(parseBitcodeFile(MemoryBufferRef(bitcode, symbol), context), symbol);
      if (!whole) {
        whole = std::move(part);
        continue;
      }
      for (const GlobalValue& value : part->global_values()) {
        const GlobalValue* other = whole->getNamedValue(value.getName());
        const auto is_strong = [](const GlobalValue& each) {
          return each.hasExternalLinkage() && !each.isDeclaration();
        };
        if (other && is_strong(value) && is_strong(*other))
          throw CompileError(demangle(value.getName()) + " is defined in " + part->getSourceFileName() +
                             " and in another file");
      }
      if (Linker::linkModules(*whole, std::move(part))) throw CompileError("cannot link the device code");
    }
    std::error_code error;
    raw_fd_ostream out(path, error);
    if (error) throw CompileError("cannot write " + path + ": " + error.message());
    WriteBitcodeToFile(*whole, out);
    return path;
  }

  std::set<std::string> paths_;
  std::vector<std::unique_ptr<MemoryBuffer>> files_;
  std::vector<std::unique_ptr<object::Archive>> archives_;
  std::map<std::string, Unit> units_;
  Arguments linked_;
};

}  // namespace

std::string keep_for_device_link(const Options& options, Toolchain& tools, const DeviceCode& code) {
  std::string records;
  raw_string_ostream out(records);
  for (const int architecture : code.architectures) {
    const std::string bitcode = contents_of(code.bitcode_for(architecture));
    out << detail::kImageVersion << ' ' << code.symbols.front() << ' ' << architecture << ' ' << code.for_debugger
        << ' ' << code.fuse_multiply_add << ' ' << bitcode.size() << '\n'
        << bitcode;
  }
  std::string object = tools.temporary(".o");
  write_section_object(options.target, kSection, records, object);
  return object;
}

Arguments link_device_code(const Options& options, Toolchain& tools, const Arguments& inputs) {
  DeviceLinker linker;
  for (StringRef input : inputs) {
    if (!input.starts_with("-")) linker.add_file(input.str());
    if (!input.consume_front("-l")) continue;
    for (StringRef folder : inputs) {
      if (!folder.consume_front("-L")) continue;
      const std::string stem = (folder + "/lib" + input).str();
      if (sys::fs::exists(stem + ".so")) break;
      if (!sys::fs::exists(stem + ".a")) continue;
      linker.add_file(stem + ".a");
      break;
    }
  }
  return linker.link(options, tools);
}

}  // namespace simcu::compiler
