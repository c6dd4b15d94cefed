from random import Random

from pbem.maps.drawing import palette
from pbem.maps.drawing.canvas import paste_stamps
from pbem.maps.drawing.lettering import tag


def test_stamping_in_blocks_is_the_same_as_in_full_colour():
    chance, picture = Random(1), palette.blank((600, 300))
    full = picture.convert("RGB")
    stamps = []
    for number in range(200):
        sprite = tag(f"{number % 9}", 30, palette.RED, palette.SKY, palette.INK)
        at = complex(chance.randrange(-40, 640), chance.randrange(-40, 340))
        stamps.append((sprite.image, sprite.box.moved(at)))
        sprite.paste(full, at)
    paste_stamps(picture, stamps)
    assert picture.tobytes() == palette.in_palette(full).tobytes()
