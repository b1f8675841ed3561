package step

import (
	"bytes"
	"context"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"math"

	"webworks/internal/browser"
	"webworks/schema"
)

var maskPaint = image.NewUniform(color.Gray{Y: 0x30})

func (a *attempt) screenshot() error {
	var shot []byte
	err := a.inspect(func(l located) ([]schema.Evidence, error) {
		if len(l.elements) > 1 {
			return nil, a.collision(l)
		}
		var crop *schema.Box
		if len(l.elements) == 1 {
			if _, err := a.prepare(l.elements[0], "view"); err != nil {
				return nil, err
			}
			described, err := a.describe(l.elements)
			if err != nil {
				return nil, err
			}
			crop = described[0].Box
		}
		masks, err := a.maskBoxes()
		if err == nil {
			shot, err = a.page.picture(a.ctx, masks, crop)
		}
		return nil, err
	})
	if err != nil {
		return err
	}
	return a.record(a.recordPath("screenshots", ".png"), shot)
}

func (a *attempt) record(path string, content []byte) error {
	file, err := a.rules.keep(path, bytes.NewReader(content))
	if err != nil {
		return err
	}
	a.report.File = file
	e := fileEvidence(file)
	if a.report.Evidence = append(a.report.Evidence, e); !e.Passed {
		return fail(schema.VerificationFailed, "%s is empty", path)
	}
	return nil
}

func (a *attempt) maskBoxes() (boxes []schema.Box, err error) {
	for _, selector := range a.step.Target.Mask {
		q, err := newQuery([]string{selector}, "", "shown")
		if err != nil {
			return nil, err
		}
		l, err := a.find(q, "")
		if f := asFailure(err); f != nil && f.Category == schema.SelectorNotFound && !f.ends {
			a.warn("the mask %s matches nothing", selector)
			continue
		}
		for ; err == nil && len(l.elements) > 0; l.elements = l.elements[min(len(l.elements), maxDescribed):] {
			var described []description
			described, err = a.describe(l.elements)
			for _, d := range described {
				if d.Box != nil {
					boxes = append(boxes, *d.Box)
				}
			}
		}
		if err != nil {
			return nil, err
		}
	}
	return boxes, nil
}

// Picture returns the viewport as a PNG, with password fields and whatever shows a secret painted over.
func (p *Page) Picture(ctx context.Context) ([]byte, error) { return p.picture(ctx, nil, nil) }

func (p *Page) picture(ctx context.Context, masks []schema.Box, crop *schema.Box) ([]byte, error) {
	tab, err := p.Context.Tab()
	if err != nil {
		return nil, err
	}
	// The page may move while the picture is taken, so both places are painted over.
	before, err := p.exposed(ctx)
	if err != nil {
		return nil, err
	}
	shot, err := tab.Screenshot(ctx)
	if err != nil {
		return nil, err
	}
	after, err := p.exposed(ctx)
	if masks = append(append(masks, before...), after...); err != nil {
		return nil, err
	}
	if len(masks) == 0 && crop == nil {
		return shot, nil
	}
	return paint(shot, masks, crop)
}

func (p *Page) exposed(ctx context.Context) (boxes []schema.Box, err error) {
	secrets := p.rules.Load().Secrets
	_, err = p.walk(ctx, func(ctx context.Context, v visit) ([]frameState, error) {
		var areas []struct {
			Box    schema.Box
			Text   string
			Always bool
		}
		if err := v.world.Call(ctx, "exposed", args{"texts": !secrets.Empty()}, &areas); err != nil {
			return nil, err
		}
		corner, err := lift(ctx, v.world, browser.Point{}, false)
		for _, area := range areas {
			if area.Always || secrets.Contains(area.Text) {
				area.Box.X, area.Box.Y = area.Box.X+corner.Point.X, area.Box.Y+corner.Point.Y
				boxes = append(boxes, area.Box)
			}
		}
		return v.all(), err
	})
	return boxes, err
}

func paint(shot []byte, masks []schema.Box, crop *schema.Box) ([]byte, error) {
	source, err := png.Decode(bytes.NewReader(shot))
	if err != nil {
		return nil, err
	}
	area := source.Bounds()
	if crop != nil && rectangle(*crop).Overlaps(area) {
		area = rectangle(*crop).Intersect(area)
	}
	canvas := image.NewRGBA(area)
	draw.Draw(canvas, area, source, area.Min, draw.Src)
	for _, box := range masks {
		draw.Draw(canvas, rectangle(box), maskPaint, image.Point{}, draw.Src)
	}
	var out bytes.Buffer
	err = (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(&out, canvas)
	return out.Bytes(), err
}

func rectangle(b schema.Box) image.Rectangle {
	return image.Rect(int(math.Floor(b.X)), int(math.Floor(b.Y)), int(math.Ceil(b.X+b.Width)), int(math.Ceil(b.Y+b.Height)))
}
