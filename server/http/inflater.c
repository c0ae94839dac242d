#include "http/inflater.h"

#define ZLIB_CONST
#include <zlib.h>

#include "base/memory.h"

enum { GZIP_OR_ZLIB = MAX_WBITS + 32, PIECE_BYTES = 64 << 10 };

struct Inflater {
    z_stream stream;
    bool is_complete;
    uint8_t piece[PIECE_BYTES];
};

static void end_stream(void *stream) {
    inflateEnd(stream);
}

Inflater *inflater_create(Arena *arena) {
    Inflater *inflater = ARENA_NEW(arena, Inflater, 1);
    if (inflateInit2(&inflater->stream, GZIP_OR_ZLIB) != Z_OK) {
        memory_require(NULL);
    }
    arena_defer(arena, end_stream, &inflater->stream);
    return inflater;
}

bool inflater_next(Inflater *inflater, Bytes *input, Bytes *output, Error *error) {
    z_stream *stream = &inflater->stream;
    stream->next_in = input->data;
    stream->avail_in = (uInt)input->size;
    stream->next_out = inflater->piece;
    stream->avail_out = PIECE_BYTES;
    int status = Z_OK;
    do {
        // gzip files may be joined end to end.
        if (inflater->is_complete && stream->avail_in) {
            inflateReset(stream);
        }
        status = inflate(stream, Z_NO_FLUSH);
        inflater->is_complete = status == Z_STREAM_END;
    } while (inflater->is_complete && stream->avail_in && stream->avail_out);
    *input = (Bytes){stream->next_in, stream->avail_in};
    *output = (Bytes){inflater->piece, PIECE_BYTES - stream->avail_out};
    return status == Z_OK || status == Z_STREAM_END || status == Z_BUF_ERROR ||
           FAIL(error, ERROR_SYNTAX,
                "the body is not the gzip or zlib stream that its "
                "Content-Encoding promises");
}

bool inflater_finish(const Inflater *inflater, Error *error) {
    return inflater->is_complete ||
           FAIL(error, ERROR_SYNTAX, "the body's gzip or zlib stream is cut short");
}
