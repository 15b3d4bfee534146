return {
  cmd = { 'bookc', 'lsp' },
  filetypes = { 'book' },
  root_markers = { '.git' },
}
