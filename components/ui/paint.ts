// How series are told apart. Few colours are both distinct and free of red, amber and green, so patterns add to them.
const COLOURS = 8;

/** Stripes are for areas, at an angle in degrees, and shapes for points. */
const PATTERNS = [
  { shape: 'circle' },
  { shape: 'diamond', stripes: 45 },
  { shape: 'square', stripes: 90 },
  { shape: 'triangle', stripes: 135 },
  { shape: 'cross', stripes: 0 },
] as const;

export interface Paint {
  colour: string;
  stripes?: number;
  shape?: (typeof PATTERNS)[number]['shape'];
}

/** In pixels: a stripe of the colour, and one with its gap. */
export const STRIPE = { width: 2.5, period: 4 };

export const QUIET_PAINT: Paint = { colour: 'var(--color-quiet-fill)' };

export const getPaint = (index: number): Paint =>
  index < 0
    ? QUIET_PAINT
    : { colour: `var(--color-series-${index % COLOURS})`, ...PATTERNS[Math.floor(index / COLOURS) % PATTERNS.length] };

export const toBackground = ({ colour, stripes }: Paint): string =>
  stripes === undefined
    ? colour
    : `repeating-linear-gradient(${stripes}deg, ${colour} 0 ${STRIPE.width}px, var(--color-page) 0 ${STRIPE.period}px)`;
