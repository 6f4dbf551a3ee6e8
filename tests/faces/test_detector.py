import cv2
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fitting.faces.graph import network_of
from mpeg7gen.analysis.faces.tracks import MIN_STRENGTH
from mpeg7gen.features.faces.detector import FACE, distinct, find_faces, upright_crop
from mpeg7gen.features.faces.network import shipped_network
from mpeg7gen.weights.fitted import shipped_model
from tests.faces.portraits import DARK, LIGHT, scene
from tests.videos import texture


def sure_boxes(picture):
    finds = find_faces(shipped_network(), picture)
    return finds.boxes[finds.scores >= MIN_STRENGTH]


def test_the_shipped_graph_holds_the_shipped_numbers():
    pictures = texture(64, 64)[None]
    assert np.array_equal(shipped_network()(pictures), network_of(shipped_model("faces").arrays)(pictures))


@settings(max_examples=40)
@given(st.integers(60, 260), st.integers(60, 120), st.integers(24, 120), st.integers(-30, 30), st.integers(0, 99))
def test_a_face_is_found_at_its_place_and_size(x, y, height, tilt, seed):
    [(left, top, right, bottom)] = sure_boxes(scene((x, y, height), tilt=tilt, seed=seed))
    assert ((left + right) / 2, (top + bottom) / 2) == pytest.approx((x, y), abs=0.15 * height)
    assert bottom - top == pytest.approx(height, rel=0.2)


@pytest.mark.parametrize("skin", [LIGHT, DARK])
@pytest.mark.parametrize("gain", [1, 0.25])
@pytest.mark.parametrize("grey", [False, True])
def test_skin_light_and_colour_do_not_matter(skin, gain, grey):
    picture = cv2.convertScaleAbs(scene((160, 90, 60), skin=skin), alpha=gain)
    if grey:
        picture = cv2.cvtColor(cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY), cv2.COLOR_GRAY2BGR)
    assert len(sure_boxes(picture)) == 1


def test_a_dark_face_is_brightened_whatever_lies_behind_it():
    picture = cv2.convertScaleAbs(scene((160, 90, 70), skin=DARK), alpha=0.6)
    backlit = picture.copy()
    backlit[:, :125] = backlit[:, 195:] = 255
    box = np.array([133, 55, 187, 125], np.float32)
    face = upright_crop(backlit, box, 0)[FACE]
    assert np.array_equal(face, upright_crop(picture, box, 0)[FACE])
    assert face.max() > 200


@pytest.mark.parametrize("tilt", [-30, 30])
def test_the_crop_of_a_tilted_face_is_turned_the_right_way(tilt):
    picture = scene((160, 90, 70), tilt=tilt)
    assert np.sign(find_faces(shipped_network(), picture).tilts[0]) == np.sign(tilt)
    box, face = np.array([133, 55, 187, 125], np.float32), np.s_[18:46, 22:42]
    turned, upright = upright_crop(picture, box, tilt), upright_crop(scene((160, 90, 70)), box, 0)
    assert np.corrcoef(turned[face].ravel(), upright[face].ravel())[0, 1] > 0.9


@settings(max_examples=40)
@given(st.integers(1, 640), st.integers(1, 640), st.integers(0, 99))
def test_no_face_in_a_texture_of_any_shape(width, height, seed):
    assert len(sure_boxes(texture(width, height, seed=seed))) == 0


def test_of_two_boxes_on_one_face_the_better_is_kept():
    boxes = np.array([[0, 0, 40, 40], [10, 10, 30, 30], [35, 0, 75, 40]], np.float32)
    assert distinct(boxes, np.array([0.6, 0.9, 0.7], np.float32)) == [1, 2]
