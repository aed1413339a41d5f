package dev.millrace.runtime.snapshot;

import dev.millrace.runtime.store.TableId;
import java.util.List;

/**
 * The last block of a state file, as JSON.
 *
 * @param tables entries name their table by its position here
 * @param offsets where each key group from the file's first on begins, and where the last ends
 * @param blocksChecksum the CRC32C of the headers of all blocks before the index
 */
record FileIndex(List<TableId> tables, List<Long> offsets, int blocksChecksum) {}
