"""`GAME`, and the forms that its values take: JSON, English and a picture."""
