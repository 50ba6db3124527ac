const { configs } = require('@eslint/js');

module.exports = [
  configs.recommended,
  {
    files: ['**/*.js'],
    languageOptions: { sourceType: 'script' },
    // The files share their top-level names. TypeScript, which sees them all, finds any that is not defined.
    rules: { 'no-undef': 'off', 'no-unused-vars': ['error', { vars: 'local' }], eqeqeq: 'error', 'prefer-const': 'error' },
  },
];
