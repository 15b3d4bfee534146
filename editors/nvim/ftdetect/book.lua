vim.filetype.add({ extension = { book = 'book' } })
