"""A ComfyUI node that gives images the look of a reference.

Install Bromide's wheel into ComfyUI's Python, and copy this folder into its custom_nodes.
"""

from typing import Any, Literal, get_args

import bromide

# An IMAGE is floats from 0 to 1, of (batch, height, width, channels). A MASK has no channels.
Tensor = Any
Method = Literal["auto", "histogram", "linear", "distribution", "light", "natural", "local"]
Timing = Literal["each", "pooled", "smooth"]


def usable_mask(mask: Tensor, images: Tensor, name: str) -> Tensor:
    """A mask with a batch axis, or None."""
    if mask is None:
        return None
    mask = mask.reshape(-1, *mask.shape[-2:])
    # For a picture that has no mask, ComfyUI's loader gives a black one.
    if not mask.any():
        return None
    if tuple(mask.shape[1:]) == tuple(images.shape[1:3]):
        return mask
    raise ValueError(
        f"{name} is {mask.shape[2]} x {mask.shape[1]}, and its image is {images.shape[2]} x {images.shape[1]}"
    )


def frame_of(batch: Tensor, index: int) -> Tensor:
    """As in ComfyUI's own nodes, a shorter batch repeats."""
    return None if batch is None else batch[index % len(batch)]


class BromideTransfer:
    CATEGORY = "image/postprocessing"
    DESCRIPTION = (
        "Gives images the colours and tones of a reference. A mask confines the change, unless it is all black."
    )
    FUNCTION = "transfer"
    RETURN_TYPES = ("IMAGE",)

    @classmethod
    def INPUT_TYPES(cls) -> dict[str, Any]:
        return {
            "required": {
                "image": ("IMAGE",),
                "reference": ("IMAGE",),
                "method": (list(get_args(Method)),),
                "strength": ("FLOAT", {"default": 1.0, "min": 0.0, "max": 1.0, "step": 0.01}),
                "sequence": (list(get_args(Timing)),),
            },
            "optional": {"mask": ("MASK",), "reference_mask": ("MASK",)},
        }

    def transfer(
        self,
        image: Tensor,
        reference: Tensor,
        method: Method = "auto",
        strength: float = 1.0,
        sequence: Timing = "each",
        mask: Tensor = None,
        reference_mask: Tensor = None,
    ) -> tuple[Tensor]:
        mask = usable_mask(mask, image, "mask")
        reference_mask = usable_mask(reference_mask, reference, "reference_mask")
        if sequence != "each" or (mask is None and len(reference) == 1):
            graded = bromide.transfer(
                image,
                reference,
                method,
                strength,
                sequence=sequence,
                mask=mask,
                confine=mask is not None,
                reference_mask=reference_mask,
            )
            return (graded.clip(0, 1),)

        # Each frame has its own reference and masks.
        graded = image.clip(0, 1)
        for index, frame in enumerate(image):
            own_mask = frame_of(mask, index)
            if own_mask is None or own_mask.any():
                bromide.transfer(
                    frame,
                    frame_of(reference, index),
                    method,
                    strength,
                    mask=own_mask,
                    confine=own_mask is not None,
                    reference_mask=frame_of(reference_mask, index),
                    out=graded[index],
                )
        return (graded.clip(0, 1),)


NODE_CLASS_MAPPINGS = {"BromideTransfer": BromideTransfer}
NODE_DISPLAY_NAME_MAPPINGS = {"BromideTransfer": "Colour transfer (Bromide)"}
