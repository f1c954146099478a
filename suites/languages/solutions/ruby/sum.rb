numbers = $stdin.gets.split.map { |word| Integer(word, 10, exception: false) }
abort "expected two numbers" unless numbers.size == 2 && numbers.all?
puts numbers.sum
