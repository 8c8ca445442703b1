# The lectures. ONLY=05-scan builds one.
.PHONY: slides slides-needs lectures

SLIDES := $(BUILD)/slides
LECTURES := $(or $(ONLY),$(patsubst slides/%.md,%,$(wildcard slides/[0-9]*.md)))
SLIDE_INPUTS := $(wildcard slides/tools/* kernels/*.h kernels/*/*.h kernels/*/*.cu \
	tracer/model/gpus/*) docs/tuned.md

test-slow: slides-needs

slides-needs:
	@scripts/setup.sh install slides

slides: ## build the lectures in build/slides, as HTML decks, PowerPoint files and PDF handouts
	@scripts/setup.sh install headless viewer run slides
	@$(MAKE) $(PARALLEL) HEADLESS= lectures
	@echo 'The lectures are in $(abspath $(SLIDES))'

lectures: $(LECTURES:%=$(SLIDES)/%.html)
	@:

$(SLIDES)/%.html: slides/%.md $(SLIDE_INPUTS) $(SLIDES)/work/reference.pptx $(BUILD)/warpreel
	$(call show,DECK)slides/tools/build.sh $(BUILD)/warpreel $< $(SLIDES)

$(SLIDES)/work/reference.pptx: slides/tools/reference.sh
	@mkdir -p $(@D)
	$(call show,PPTX)$< $@
