"""What a story shows beyond one segment: who speaks, who is a man or a woman, and who is who."""
