# The last release, built from the history, for comparisons with it.
.PHONY: release-build compare-release

RELEASE ?= 29aa30e
RELEASE_TREE := $(BUILD)/release-$(RELEASE)
RELEASED := $(RELEASE_TREE)/build/warpreel

$(RELEASE_TREE)/Makefile:
	@git cat-file -e '$(RELEASE)^{commit}' || \
		{ echo 'This needs a git clone whose history has the release $(RELEASE).' >&2; exit 2; }
	@mkdir -p $(@D)
	git archive $(RELEASE) | tar -x -C $(@D)

release-build: $(RELEASE_TREE)/Makefile
	@$(MAKE) $(PARALLEL) -C $(RELEASE_TREE) BUILD=build all

compare-release: all release-build ## compare reports, pictures and marks with the last release's
	@tests/release/compare.sh $(RELEASED) $(BUILD)/warpreel $(BUILD)/compared $(ONLY)
