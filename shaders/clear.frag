// Clears the rectangles that it is drawn over.

out vec4 nothing;

void main() {
    nothing = vec4(0);
}
