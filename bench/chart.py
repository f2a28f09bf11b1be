"""Bar charts as SVG."""

PANEL, LABEL, LONGEST, ROW, TOP = 400, 90, 250, 20, 40


def draw(panels: dict[str, dict[str, float]]) -> str:
    """A panel for each title, side by side, with a bar for each name."""
    parts = []
    for column, (title, bars) in enumerate(panels.items()):
        left = column * PANEL + LABEL
        parts.append(f'<text x="{left}" y="22" font-weight="bold">{title}</text>')
        for row, (name, value) in enumerate(bars.items()):
            y, length = TOP + row * ROW, round(LONGEST * value / max(bars.values()))
            parts.append(
                f'<text x="{left - 6}" y="{y + 12}" text-anchor="end">{name}</text>'
                f'<rect x="{left}" y="{y}" width="{length}" height="15" fill="#2f6fb3"/>'
                f'<text x="{left + length + 6}" y="{y + 12}">{value:.{1 if value < 100 else 0}f}</text>'
            )
    size = f'width="{PANEL * len(panels)}" height="{TOP + ROW * max(map(len, panels.values())) + 10}"'
    head = f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="sans-serif" font-size="13">'
    return "\n".join([head, f'<rect {size} fill="white"/>', *parts, "</svg>\n"])
