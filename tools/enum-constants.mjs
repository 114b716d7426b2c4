function explicitValue(node) {
  if (node.kind === 'ConstantExpr') return Number(node.value);
  return node.inner?.map(explicitValue).find((value) => value !== undefined);
}

/** The name and value of each constant of the enums among `declarations`, which are from Clang's JSON syntax tree. */
export function* enumConstants(declarations) {
  for (const { inner } of declarations.filter(({ kind }) => kind === 'EnumDecl')) {
    let value = -1;
    for (const constant of inner.filter(({ kind }) => kind === 'EnumConstantDecl')) {
      value = explicitValue(constant) ?? value + 1;
      yield [constant.name, value];
    }
  }
}
