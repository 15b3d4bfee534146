vim.bo.expandtab = true
vim.bo.shiftwidth = 2
vim.bo.softtabstop = 2
vim.bo.commentstring = '# %s'
-- As a comment leader, `>` is carried on by Enter and by `gq`.
vim.bo.comments = 'b:>,:#'
vim.opt_local.formatoptions:append('rq')
vim.opt_local.formatoptions:remove('t')

vim.b.undo_ftplugin = 'setlocal expandtab< shiftwidth< softtabstop< commentstring< comments< formatoptions<'
