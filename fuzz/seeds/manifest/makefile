.PHONY: a
X := y:z
a: b
	@$(MAKE) c
b c:
	-dropdb app
