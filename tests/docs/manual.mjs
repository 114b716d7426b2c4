// The manual's pages, taken apart as far as the tests need.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { marked } from 'marked';
import { repository } from '../../tools/serve.mjs';

export function read(path) {
  return readFileSync(join(repository, path), 'utf8');
}

export function codeSpans(text) {
  return [...text.matchAll(/`([^`]+)`/g)].map(([, span]) => span);
}

/** Each heading, with the rows of the tables under it as `{ header, cell }`, both of the first column. */
function sectionsOf(tokens) {
  const sections = [];
  for (const { type, text, header, rows } of tokens) {
    if (type === 'heading') sections.push({ heading: text, rows: [] });
    if (type === 'table')
      sections.at(-1).rows.push(...rows.map(([cell]) => ({ header: header[0].text, cell: cell.text })));
  }
  return sections;
}

/** Every code block, however it is fenced or indented, with the heading that it stands under. */
function samplesOf(path, tokens) {
  const samples = [];
  let heading;
  for (const { type, text, lang = '' } of tokens) {
    if (type === 'heading') heading = text;
    if (type !== 'code') continue;
    const number = 1 + samples.filter((sample) => sample.heading === heading).length;
    samples.push({ path, heading, title: `sample ${number} of "${heading}" in ${path}`, language: lang, code: text });
  }
  return samples;
}

export function parse(path, text) {
  const tokens = [];
  marked.walkTokens(marked.lexer(text), (token) => void tokens.push(token));
  const ofType = (...types) => tokens.filter(({ type }) => types.includes(type));
  return {
    path,
    text,
    spans: ofType('codespan').map((span) => span.text),
    links: ofType('link', 'image').map(({ href }) => href),
    html: ofType('html').map(({ raw }) => raw),
    samples: samplesOf(path, tokens),
    sections: sectionsOf(tokens),
  };
}

export const page = (path) => parse(path, read(path));

const chapters = readdirSync(join(repository, 'docs')).filter((name) => name.endsWith('.md'));
export const pages = ['README.md', 'examples/README.md', ...chapters.map((name) => `docs/${name}`)].map(page);
