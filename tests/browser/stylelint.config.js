export default {
  extends: ["stylelint-config-standard"],
  // The style sheets are ordered by the part of the page, not by specificity.
  rules: { "no-descending-specificity": null },
};
