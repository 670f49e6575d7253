grammar Sum;
sum: term (('+' | '-') term)* EOF;
term: NUMBER | '(' term ')';
NUMBER: [0-9]+;
SPACE: [ \t\r\n]+ -> skip;
