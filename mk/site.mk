# The static site. It has the checkout's layout, with NAME.html for NAME.md or NAME.cu, and
# index.html for README.md. SITE_PROGRAMS, SITE_LECTURES and SITE_HANDOUTS narrow it.
.PHONY: site site-files test-site

SITE ?= $(BUILD)/site
SITE_WARPREEL ?= $(BUILD)/warpreel
SITE_WORK = $(SITE).work
SITE_PROGRAMS ?= $(wildcard kernels/*/*.cu)
SITE_LECTURES ?= $(wildcard slides/[0-9]*.md)
SITE_HANDOUTS ?= $(wildcard labs/*/README.md)
SITE_TEXTS := $(wildcard docs/*.md) $(addsuffix /README.md,kernels labs slides) $(SITE_HANDOUTS)
SITE_IMAGES := $(wildcard docs/images/* labs/*/*.png)
SITE_SOURCES = $(SITE_TEXTS) $(SITE_IMAGES) $(SITE_PROGRAMS) $(SITE_LECTURES)
SITE_TOOLS = $(wildcard site/*.lua) site/page.html $(SITE_WORK)/sources $(SITE_WORK)/demos
SITE_PICTURES = $(SITE_PROGRAMS:%.cu=$(SITE)/%.png)
SITE_DECKS = $(SITE_LECTURES:%.md=$(SITE)/%.html)

# site_page SOURCE,INPUT: pandoc reads a program's page from nothing, and its filter fills it.
site_page = $(call show,PAGE)mkdir -p $(@D) && SITE=$(SITE) SITE_WORK=$(SITE_WORK) SOURCE=$(1) \
	pandoc $(2) --from gfm+attributes --to html5 --wrap none --toc --toc-depth 2 \
	--template site/page.html --lua-filter site/filter.lua -o $@

site: ## write the gallery, lectures, handouts and manual as a static site, in build/site
	@scripts/setup.sh install headless viewer run page libraries slides
	@$(MAKE) $(PARALLEL) HEADLESS= site-files
	@echo 'Open $(abspath $(SITE))/index.html, or copy its folder to a web host.'

site-files: $(addprefix $(SITE)/,index.html site.css icon.svg $(SITE_IMAGES) \
		$(subst README.html,index.html,$(SITE_TEXTS:.md=.html)) $(SITE_PROGRAMS:.cu=.html)) \
		$(SITE_PICTURES) $(SITE_DECKS)
	@:

test-site: site ## check every link of the whole site, and try its pages in Chromium
	@scripts/setup.sh install test slow-test sharing-test
	@SITE=$(abspath $(SITE)) $(RUN_TESTS) tests/system/site_test.sh

$(SITE_WORK)/sources: FORCE
	$(call remember,$(SITE_SOURCES))

# A new build of the program changes no page unless this list changes.
$(SITE_WORK)/demos: $(SITE_WORK)/demos.new
	@cmp -s $< $@ || cp $< $@

$(SITE_WORK)/demos.new: $(SITE_WARPREEL) $(SITE_PROGRAMS)
	@mkdir -p $(@D) && $< demo --list >$@

$(SITE)/index.html: site/front.html $(SITE_TOOLS)
	$(call site_page,README.md,/dev/null --include-before-body $<)

$(SITE)/%/index.html: %/README.md $(SITE_TOOLS)
	$(call site_page,$<,$<)

$(SITE)/docs/%.html: docs/%.md $(SITE_TOOLS)
	$(call site_page,$<,$<)

$(SITE)/kernels/%.html: kernels/%.cu $(SITE)/kernels/%.png $(SITE_TOOLS)
	$(call site_page,$<,/dev/null)

# The viewer's page is made with the picture. A program may be shown beside any of its topic.
.SECONDEXPANSION:
$(SITE)/kernels/%.png: kernels/%.cu $$(wildcard kernels/$$(*D)/*.cu) site/trace.sh \
		$(wildcard kernels/*.h kernels/*/*.h kernels/*/library/*) $(SITE_WARPREEL)
	$(call show,TRACE)mkdir -p $(@D) && site/trace.sh $(SITE_WARPREEL) $< $(basename $@)

$(SITE_DECKS): $(SITE)/slides/%.html: $(BUILD)/slides/%.html
	$(call show,COPY)mkdir -p $(@D) && cp -R $(basename $<).* $(@D)

$(SITE)/site.css $(SITE)/icon.svg: $(SITE)/%: site/%
	$(call show,COPY)mkdir -p $(@D) && cp $< $@

$(SITE_IMAGES:%=$(SITE)/%): $(SITE)/%: %
	$(call show,COPY)mkdir -p $(@D) && cp $< $@

$(SITE_HANDOUTS:%README.md=$(SITE)/%index.html): $(SITE)/%/index.html: %/starter.cu
$(SITE)/labs/index.html: $(SITE_HANDOUTS)
$(SITE)/kernels/index.html: $(SITE_PICTURES)
$(SITE)/slides/index.html: $(SITE_DECKS) $(SITE_PICTURES)
