CFLAGS = -O2 -Wall -Wextra

driver: driver.o stack.o
driver.o stack.o: stack.h
