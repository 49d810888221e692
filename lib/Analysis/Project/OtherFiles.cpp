//===- OtherFiles.cpp - The project's values, in one file's runs ----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Project/OtherFiles.h"
#include "Engine/Interpreter.h"
#include "Source/KernelFacts.h"
#include "launchcheck/Rules/Text.h"
#include <set>

using namespace clang;
using namespace launchcheck;

static constexpr unsigned MostParts = 256;

/// Calls \p Visit with the step, key and type of each part of an aggregate.
static void forEachPart(
    Environment &Env, QualType Type,
    llvm::function_ref<void(const std::string &, const Term *, QualType)>
        Visit) {
  if (const ConstantArrayType *Array = Env.AST.getAsConstantArrayType(Type)) {
    for (uint64_t I = 0; I < Array->getLimitedSize() && I < 16; ++I)
      Visit(std::to_string(I) + '/', Env.Terms.index(I),
            Array->getElementType());
    return;
  }
  const RecordDecl *Record = Type->getAsRecordDecl();
  if (!Record || !Record->isCompleteDefinition() || Record->isUnion())
    return;
  if (const auto *Class = dyn_cast<CXXRecordDecl>(Record))
    for (const CXXBaseSpecifier &Base : Class->bases())
      Visit(stepTo(Base.getType()->getAsCXXRecordDecl()),
            Env.keyOf(Base.getType().getTypePtr()), Base.getType());
  for (const FieldDecl *Field : Record->fields())
    Visit(stepTo(Field), Env.Terms.key(Field), Field->getType());
}

static const Term *assemble(Environment &Env, const Parts &From,
                            const std::string &Path, QualType Type,
                            unsigned &Fuel) {
  if (Env.typeOf(Type) != AggregateType)
    return From(Path, Env.typeOf(Type));
  const Term *Whole = Env.Terms.lost(AggregateType);
  forEachPart(Env, Type,
              [&](const std::string &Step, const Term *Key, QualType Part) {
                if (!Fuel)
                  return;
                --Fuel;
                Whole = Env.Terms.update(
                    Whole, Key, assemble(Env, From, Path + Step, Part, Fuel));
              });
  return Whole;
}

static const Term *assemble(Environment &Env, const Parts &From,
                            const std::string &Path, QualType Type) {
  unsigned Fuel = MostParts;
  return assemble(Env, From, Path, Type, Fuel);
}

/// The part at \p Path of \p Value, which has \p Type.
static const Term *extract(Environment &Env, const Term *Value, QualType Type,
                           StringRef Path, TermType Wanted) {
  if (Path.empty())
    return Value->type() == Wanted ? Value : nullptr;
  if (Path.consume_front("*/")) {
    QualType Pointee = Type->getPointeeType();
    return Pointee.isNull() ? nullptr
                            : extract(Env, Env.load(Value, Env.typeOf(Pointee)),
                                      Pointee, Path, Wanted);
  }
  const Term *Found = nullptr;
  forEachPart(
      Env, Type, [&](const std::string &Step, const Term *Key, QualType Part) {
        if (Path.starts_with(Step))
          Found = extract(Env, Env.Terms.project(Value, Key, Env.typeOf(Part)),
                          Part, Path.drop_front(Step.size()), Wanted);
      });
  return Found;
}

namespace {
class OtherFilesModel : public Model {
public:
  OtherFilesModel(Links &Others, Symbols &Names)
      : Others(Others), Names(Names) {}

private:
  const Term *foresee(Environment &Env, const Expr *Call,
                      const FunctionDecl *Callee, const Term *This,
                      ArrayRef<const Term *> Values) const override {
    if (Callee->isDefined() || Call->isGLValue() || !belongsToProject(Callee))
      return nullptr;
    auto Arguments = [&](StringRef Path, TermType Type) -> const Term * {
      auto [Step, Rest] = Path.split('/');
      if (const auto *Method = dyn_cast<CXXMethodDecl>(Callee);
          Step == "this" && This && Method && Method->isInstance())
        return extract(Env, This, Method->getThisType(), Rest, Type);
      unsigned Position;
      if (Step.getAsInteger(10, Position) || Position >= Values.size() ||
          Position >= Callee->getNumParams())
        return nullptr;
      QualType Declared = Callee->getParamDecl(Position)->getType();
      return extract(Env,
                     Declared->isRecordType()
                         ? Env.load(Values[Position], AggregateType)
                         : Values[Position],
                     Declared, Rest, Type);
    };
    return import(Env, Callee, Arguments, Call->getType(), Call);
  }

  const Term *valueOfGlobal(Environment &Env, const VarDecl *Variable,
                            const Expr *Use) const override {
    return Variable->isExternallyVisible() && belongsToProject(Variable)
               ? import(Env, Variable, nullptr, Variable->getType(), Use)
               : nullptr;
  }

  const Term *import(Environment &Env, const NamedDecl *D, Parts Arguments,
                     QualType Type, const Expr *Source) const {
    Importer Import(Others, Env.Terms, /*TrustsPresumptions=*/false);
    Parts From = Import.valueOf(Names.of(D), std::move(Arguments));
    if (!From || Type->isVoidType())
      return nullptr;
    auto Named = [&](StringRef Path, TermType Kind) {
      const Term *Part = From(Path, Kind);
      return isa<UnknownTerm>(Part) ? Part : Env.Terms.named(Part, D, Source);
    };
    const Term *Value = assemble(Env, Named, "", Type);
    return isa<UnknownTerm>(Value) ? nullptr : Value;
  }

  Links &Others;
  Symbols &Names;
};
} // namespace

std::unique_ptr<Model> OtherFiles::createModel(ASTContext &AST) {
  return std::make_unique<OtherFilesModel>(Others, Names.emplace(AST));
}

std::optional<uint64_t> OtherFiles::largestOptIn(const FunctionDecl *Kernel) {
  return Kernel->isExternallyVisible() && Others.hasReadAllFiles()
             ? Others.largestOptIn(Names->of(Kernel))
             : std::nullopt;
}

void OtherFiles::explain(Diagnosis &D, const Visit &V) {
  llvm::SmallSetVector<const NamedDecl *, 2> Used;
  walkTerms(V.sizes(D.Part), [&](const Term *T) {
    if (const auto *Named = dyn_cast<NamedTerm>(T);
        Named && isa<FunctionDecl, VarDecl>(Named->variable()) &&
        Named->variable()->hasExternalFormalLinkage() &&
        belongsToProject(Named->variable()))
      Used.insert(Named->variable());
    return !isa<UnknownTerm>(T);
  });
  for (const NamedDecl *Each : Used)
    if (std::optional<InFile<summary::Definition>> Only =
            Others.definitionOf(Names->of(Each)))
      D.NotesInOtherFiles.push_back(
          {(*Only)->Where,
           concat("the value comes from '", Each->getNameAsString(), "'")});
}

/// Whether the caller gave a value to any part of \p Value.
static bool saysAnything(const Term *Value) {
  const auto *Changed = dyn_cast<UpdateTerm>(Value);
  return Changed
             ? saysAnything(Changed->value()) || saysAnything(Changed->base())
             : !Value->isLost();
}

/// Gives each constant in \p Value the name of its field, or else \p Name.
static const Term *withNames(Environment &Env, const Term *Value,
                             const NamedDecl *Name, const Expr *Source) {
  const auto *Changed = dyn_cast<UpdateTerm>(Value);
  if (!Changed)
    return Value->constant() ? Env.named(Value, Name, Source) : Value;
  const auto *Field = dyn_cast<KeyTerm>(Changed->key());
  return Env.Terms.update(
      withNames(Env, Changed->base(), Name, Source), Changed->key(),
      withNames(Env, Changed->value(), Field ? Field->decl() : Name, Source));
}

static std::unique_ptr<Run> interpretChain(FileContext &File,
                                           const FunctionDecl *Root,
                                           const CallChain &Chain,
                                           Links &Others) {
  std::optional<Importer> Import;
  Parts From;
  return interpretFunction(
      File, Root,
      [&](Environment &Env, const ParmVarDecl *Parameter) -> const Term * {
        if (!Import) {
          From = Import.emplace(Others, Env.Terms, /*TrustsPresumptions=*/false)
                     .follow(Chain);
          for (const Importer::Condition &Each : Import->conditions())
            Env.assumeOnEntry(Each.Value, Each.IsIncidental);
        }
        const auto *Method = dyn_cast<CXXMethodDecl>(Root);
        if (!Parameter && (!Method || !Method->isInstance() ||
                           isa<CXXConstructorDecl>(Method)))
          return nullptr;
        QualType Type =
            Parameter ? Parameter->getType() : Method->getThisType();
        std::string Path = Parameter ? stepTo(Parameter) : StepToThis;
        // A guard is known by the name that it tests.
        const Expr *Source = new (Env.AST) OpaqueValueExpr(
            Parameter ? Parameter->getLocation() : Root->getLocation(),
            Env.AST.IntTy, VK_PRValue);
        if (QualType Pointee = Type->getPointeeType(); !Pointee.isNull())
          if (const Term *Object = assemble(Env, From, Path + "*/", Pointee);
              saysAnything(Object))
            return Env.newObject(withNames(Env, Object, Parameter, Source));
        // The caller's pointer may be to an object, whose address is lost.
        if (const Term *Value = assemble(Env, From, Path, Type);
            !Value->isLost() || Type->getPointeeType().isNull())
          return withNames(Env, Value, Parameter, Source);
        return Env.Terms.unknown(AddressType, Origin::Computed);
      });
}

void OtherFiles::interpretCalled(
    FileContext &File,
    llvm::function_ref<void(const Run &, ArrayRef<Note>, RuleSet)> Consume) {
  llvm::StringMap<const FunctionDecl *> Roots;
  for (const auto &[F, Info] : File.Calls.Functions)
    if (Info.Relevant && F->isDefined() && belongsToProject(F))
      Roots[Names->of(F)] = F;
  std::set<std::vector<const summary::Call *>> Done;
  for (const auto &[Symbol, Chain] : PossibleFaults) {
    const FunctionDecl *Root = Roots.lookup(Symbol);
    std::vector<const summary::Call *> Calls;
    std::vector<Note> Notes;
    std::string Callee = Root ? kernelName(Root) : "";
    for (InFile<summary::Call> Call : Chain) {
      const std::string &Caller =
          Call.File->Functions[Call->Caller].DisplayName;
      Calls.push_back(Call.Item);
      Notes.push_back({Call->Where, concat("in the call to '", Callee,
                                           "' from '", Caller, "'")});
      Callee = Caller;
    }
    if (!Root || Chain.empty() || !Done.insert(Calls).second)
      continue;
    std::unique_ptr<Run> R = interpretChain(File, Root, Chain, Others);
    for (Visit &V : R->Visits)
      V.IsInKeptLambda |= llvm::any_of(Calls, [](const summary::Call *Each) {
        return Each->IsInKeptLambda;
      });
    Consume(*R, Notes, Chain.back()->Silenced);
  }
}
