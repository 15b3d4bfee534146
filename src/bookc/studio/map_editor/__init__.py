"""The map editor: reads a page's map as a drawing, and writes a drawing back as source."""
