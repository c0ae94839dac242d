#include "base/text.h"

#include <stdint.h>
#include <string.h>
#include <unistr.h>

void text_make_printable(char *text) {
    uint8_t *end = (uint8_t *)text + strlen(text);
    for (uint8_t *at = (uint8_t *)text; at < end;) {
        ucs4_t code = 0;
        int length = u8_mbtoucr(&code, at, (size_t)(end - at));
        if (length < 0 || code < 0x20 || (code >= 0x7f && code < 0xa0)) {
            *at = '?';
            length = 1;
        }
        at += length;
    }
}
