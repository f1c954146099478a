partial/small_divisors.py:
  score: 70
  message: no proper divisor
  secret/small: { permitted: [AC] }
