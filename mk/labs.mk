# The pictures in the labs' handouts are kept in the repository, so that a handout reads anywhere.
.PHONY: lab-pictures

lab-pictures: all ## draw the handouts' pictures again
	@scripts/lab_pictures.sh $(BUILD)/warpreel
