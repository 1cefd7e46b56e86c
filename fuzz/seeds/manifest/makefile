.PHONY: a
X := y:z
a: b
	@$(MAKE) c
b c:
	-dropdb app
RUN = $(Q)cargo
d: out/$(X)
	cd web && \
	  $(RUN) build {{ y }} >f
