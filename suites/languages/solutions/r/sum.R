words <- strsplit(readLines("stdin", n = 1), " ")[[1]]
numbers <- suppressWarnings(as.numeric(words))
if (length(numbers) != 2 || anyNA(numbers)) {
  message("expected two numbers")
  quit(status = 1)
}
writeLines(sprintf("%.0f", sum(numbers)))
