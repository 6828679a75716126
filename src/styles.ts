// Becomes the declaration file of `frontoffice/styles.css`, without which TypeScript refuses to import it.
export {}
