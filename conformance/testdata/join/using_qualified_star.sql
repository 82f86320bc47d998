-- Guards against this fault:
-- A table-qualified star or column stops exposing the join key after USING.
CREATE TABLE book (title text, isbn int);
--= CREATE TABLE
CREATE TABLE loan (reader text, isbn int);
--= CREATE TABLE
INSERT INTO book VALUES ('tides', 41), ('moss', 42);
--= INSERT 0 2
INSERT INTO loan VALUES ('kai', 42), ('lou', 43);
--= INSERT 0 2
SELECT b.*, n.* FROM book b FULL JOIN loan n USING (isbn) ORDER BY 2, 4;
--: title text|isbn int4|reader text|isbn int4
--> tides|41|NULL|NULL
--> moss|42|kai|42
--> NULL|NULL|lou|43
SELECT isbn AS merged, b.isbn AS in_book, n.isbn AS in_loan FROM book b RIGHT JOIN loan n USING (isbn) ORDER BY 1;
--: merged int4|in_book int4|in_loan int4
--> 42|42|42
--> 43|NULL|43
SELECT j.*, b.title FROM book b FULL JOIN loan n USING (isbn) AS j ORDER BY j.isbn;
--: isbn int4|title text
--> 41|tides
--> 42|moss
--> 43|NULL
