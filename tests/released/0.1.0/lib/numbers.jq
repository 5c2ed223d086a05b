def double: . * 2;
