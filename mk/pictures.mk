# The pictures in the README and the handouts are kept in the repository, to be read anywhere.
.PHONY: lab-pictures readme-picture

readme-picture: all ## draw the README's animation again; it needs ffmpeg
	@$(BUILD)/warpreel demo blelloch --compiler clang --size 1120x640 -o docs/images/blelloch.gif

lab-pictures: all ## draw the handouts' pictures again
	@scripts/lab_pictures.sh $(BUILD)/warpreel
