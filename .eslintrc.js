// For Debian's ESLint 6. `scripts/test lint` runs it.
const fs = require('fs');
const path = require('path');

// A page's scripts are joined into one, so what one declares at its top level the others may use.
function declaredIn(...files) {
  const text = files.map(file => fs.readFileSync(path.join(__dirname, file), 'utf8')).join('\n');
  const {body} = require('espree').parse(text, {ecmaVersion: 2022});
  const declarations = body.flatMap(statement => statement.declarations || [statement]);
  return Object.fromEntries(declarations.filter(d => d.id).map(d => [d.id.name, 'writable']));
}

const folder = 'src/tool/report/page';
const page = fs.readdirSync(path.join(__dirname, folder))
                 .filter(name => name.endsWith('.js'))
                 .map(name => `${folder}/${name}`);

module.exports = {
  root: true,
  extends: 'eslint:recommended',
  env: {es2020: true},
  parserOptions: {ecmaVersion: 2022},
  rules: {'eqeqeq': 'error', 'no-var': 'error', 'prefer-const': ['error', {destructuring: 'all'}]},
  overrides: [
    {files: ['.eslintrc.js', 'tests/ports/*.js'], env: {node: true, browser: true}},
    {files: ['bench/peers/*.js'], env: {node: true}, parserOptions: {sourceType: 'module'}},
    {
      files: [`${folder}/*.js`, 'tests/report/*.js', 'bench/draw.js'],
      env: {browser: true},
      globals: {...declaredIn(...page), THREE: 'readonly'},
      rules: {
        'no-redeclare': ['error', {builtinGlobals: false}],
        'no-unused-vars': ['error', {vars: 'local'}],
        // Users' text must stay text.
        'no-eval': 'error',
        'no-restricted-properties': [
          'error', {property: 'innerHTML'}, {property: 'outerHTML'},
          {property: 'insertAdjacentHTML'}
        ],
      },
    },
    {files: ['tests/report/*.js'], globals: declaredIn('tests/report/browser_tools.js')},
  ],
};
