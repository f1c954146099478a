partial/small_divisors.py:
  score: 70
  message: no proper divisor
  secret/1-small: { permitted: [AC] }
