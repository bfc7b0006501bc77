/* libclang, loaded when the worker starts, so that one build serves every release from 14 on. */
#pragma once

#include "base/vec.h"

#include <clang-c/Index.h>

#define LIBCLANG_FUNCTIONS(X)                                                                      \
  X(Cursor_Evaluate)                                                                               \
  X(Cursor_getRawCommentText)                                                                      \
  X(Cursor_isFunctionInlined)                                                                      \
  X(Location_isInSystemHeader)                                                                     \
  X(getTranslationUnitCursor)                                                                      \
  X(visitChildren)                                                                                 \
  X(Cursor_isNull)                                                                                 \
  X(EvalResult_dispose)                                                                            \
  X(EvalResult_getAsDouble)                                                                        \
  X(EvalResult_getAsUnsigned)                                                                      \
  X(EvalResult_isUnsignedInt)                                                                      \
  X(EvalResult_getAsLongLong)                                                                      \
  X(EvalResult_getKind)                                                                            \
  X(File_isEqual)                                                                                  \
  X(PrintingPolicy_dispose)                                                                        \
  X(PrintingPolicy_setProperty)                                                                    \
  X(Cursor_getArgument)                                                                            \
  X(Cursor_getNumArguments)                                                                        \
  X(Cursor_getOffsetOfField)                                                                       \
  X(Type_getAlignOf)                                                                               \
  X(Type_getNumTemplateArguments)                                                                  \
  X(Type_getSizeOf)                                                                                \
  X(Type_getTemplateArgumentAsType)                                                                \
  X(Type_visitFields)                                                                              \
  X(getAllSkippedRanges)                                                                           \
  X(getArrayElementType)                                                                           \
  X(getNullCursor)                                                                                 \
  X(getPointeeType)                                                                                \
  X(getTypeDeclaration)                                                                            \
  X(codeCompleteAt)                                                                                \
  X(createIndex)                                                                                   \
  X(defaultSaveOptions)                                                                            \
  X(disposeCodeCompleteResults)                                                                    \
  X(disposeDiagnostic)                                                                             \
  X(disposeSourceRangeList)                                                                        \
  X(disposeString)                                                                                 \
  X(disposeTranslationUnit)                                                                        \
  X(findReferencesInFile)                                                                          \
  X(getCString)                                                                                    \
  X(getCanonicalCursor)                                                                            \
  X(getCanonicalType)                                                                              \
  X(getChildDiagnostics)                                                                           \
  X(getClangVersion)                                                                               \
  X(getCompletionAvailability)                                                                     \
  X(getCompletionBriefComment)                                                                     \
  X(getCompletionChunkCompletionString)                                                            \
  X(getCompletionChunkKind)                                                                        \
  X(getCompletionChunkText)                                                                        \
  X(getCompletionPriority)                                                                         \
  X(getCursor)                                                                                     \
  X(getCursorDefinition)                                                                           \
  X(getCursorExtent)                                                                               \
  X(getCursorKind)                                                                                 \
  X(getCursorLinkage)                                                                              \
  X(getCursorLocation)                                                                             \
  X(getCursorPrettyPrinted)                                                                        \
  X(getCursorPrintingPolicy)                                                                       \
  X(getCursorReferenced)                                                                           \
  X(getCursorSemanticParent)                                                                       \
  X(getCursorSpelling)                                                                             \
  X(getCursorType)                                                                                 \
  X(getDiagnostic)                                                                                 \
  X(getDiagnosticFixIt)                                                                            \
  X(getDiagnosticInSet)                                                                            \
  X(getDiagnosticLocation)                                                                         \
  X(getDiagnosticNumFixIts)                                                                        \
  X(getDiagnosticNumRanges)                                                                        \
  X(getDiagnosticOption)                                                                           \
  X(getDiagnosticRange)                                                                            \
  X(getDiagnosticSeverity)                                                                         \
  X(getDiagnosticSpelling)                                                                         \
  X(getEnumConstantDeclUnsignedValue)                                                              \
  X(getEnumDeclIntegerType)                                                                        \
  X(getEnumConstantDeclValue)                                                                      \
  X(getFile)                                                                                       \
  X(getFileContents)                                                                               \
  X(getSpellingLocation)                                                                           \
  X(getFileLocation)                                                                               \
  X(getFileName)                                                                                   \
  X(getIncludedFile)                                                                               \
  X(getInclusions)                                                                                 \
  X(getLocationForOffset)                                                                          \
  X(getNumCompletionChunks)                                                                        \
  X(getNumDiagnostics)                                                                             \
  X(getNumDiagnosticsInSet)                                                                        \
  X(getNumOverloadedDecls)                                                                         \
  X(getOverloadedDecl)                                                                             \
  X(getRangeEnd)                                                                                   \
  X(getRangeStart)                                                                                 \
  X(getSkippedRanges)                                                                              \
  X(getSpecializedCursorTemplate)                                                                  \
  X(getTypeSpelling)                                                                               \
  X(isConstQualifiedType)                                                                          \
  X(isDeclaration)                                                                                 \
  X(isInvalidDeclaration)                                                                          \
  X(parseTranslationUnit2)                                                                         \
  X(reparseTranslationUnit)                                                                        \
  X(saveTranslationUnit)

/* Both are NULL before libclang 17. */
typedef struct {
  int (*kind)(CXCursor);
  CXString (*spelling)(int kind);
} OperatorFunctions;

#define LIBCLANG_MEMBER(name) __typeof__(clang_##name) *(name);
typedef struct {
  LIBCLANG_FUNCTIONS(LIBCLANG_MEMBER)
  OperatorFunctions unary, binary;
  Str path, version;
  Str resources; /* the folder of Clang's own headers */
  int major;
  StrVec searched; /* the folders that were searched for a libclang */
} Libclang;

/* Set by libclang_load(). */
extern Libclang clang;

/*
 * Loads $HIPLS_LIBCLANG if that is set; else the libclang of the ROCm in `rocm_path`, the one that
 * the worker was built with, or the newest. Returns why it could not, or nothing.
 */
Str libclang_load(Arena *arena, Str rocm_path);

/* Disposes of `text`. */
Str take_string(Arena *arena, CXString text);

/* Among its direct children, which include a declaration's attributes. */
bool has_child_of_kind(CXCursor cursor, enum CXCursorKind kind);
