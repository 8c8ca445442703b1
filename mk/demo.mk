# From a fresh system to the first picture. With no display, the picture goes in the build folder.
.PHONY: demo

demo: ## install what is missing, build, trace the Blelloch scan and open the viewer
	@scripts/setup.sh install headless viewer run
	@$(MAKE) $(PARALLEL) HEADLESS= all
	@cd $(BUILD) && ./warpreel demo blelloch
