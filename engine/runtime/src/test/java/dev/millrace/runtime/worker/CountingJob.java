package dev.millrace.runtime.worker;

import dev.millrace.runtime.bytes.ByteReader;
import dev.millrace.runtime.bytes.ByteWriter;
import dev.millrace.runtime.bytes.Words;
import dev.millrace.runtime.connector.Sink;
import dev.millrace.runtime.connector.SinkContext;
import dev.millrace.runtime.connector.SinkWriter;
import dev.millrace.runtime.connector.Source;
import dev.millrace.runtime.connector.SourceReader;
import dev.millrace.runtime.connector.Split;
import dev.millrace.runtime.connector.SplitEnumerator;
import dev.millrace.runtime.connector.SplitReader;
import dev.millrace.runtime.dataflow.Batch;
import dev.millrace.runtime.dataflow.Operator;
import dev.millrace.runtime.dataflow.OperatorContext;
import dev.millrace.runtime.dataflow.SubtaskContext;
import dev.millrace.runtime.graph.JobGraph;
import dev.millrace.runtime.graph.Node;
import dev.millrace.runtime.graph.Stream;
import dev.millrace.runtime.row.Change;
import dev.millrace.runtime.row.DataType;
import dev.millrace.runtime.row.RowBatch;
import dev.millrace.runtime.row.RowBatchBuilder;
import dev.millrace.runtime.row.RowBatchCodec;
import dev.millrace.runtime.row.RowEmitter;
import dev.millrace.runtime.row.RowKeys;
import dev.millrace.runtime.state.Keys;
import dev.millrace.runtime.state.StateSpec;
import dev.millrace.runtime.state.ValueTable;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/**
 * Numbers each key's records, so that every lost or doubled record, and any wrong state, changes
 * the output. The test says how much input exists so far.
 */
final class CountingJob {
  static final int SPLITS = 5;
  static final int KEYS = 100;
  private static final List<DataType> ROW = List.of(DataType.BIGINT);

  /** How many records each split may give so far. */
  final AtomicLong available = new AtomicLong();

  final AtomicLong read = new AtomicLong();
  volatile CountDownLatch sinkGate = new CountDownLatch(0);
  volatile boolean failNextPublish;
  volatile boolean sinkIsDown;
  volatile boolean lacksClass;

  private final long perSplit;
  private final AtomicLong pieceNumbers = new AtomicLong();
  private final Map<Long, List<Long>> staged = new ConcurrentHashMap<>();
  private final Map<Long, List<Long>> published = new ConcurrentHashMap<>();

  CountingJob(long perSplit) {
    this.perSplit = perSplit;
  }

  JobGraph graph(String counterSchema) {
    JobGraph.Builder graph = new JobGraph.Builder();
    RowBatchCodec codec = new RowBatchCodec(ROW);
    StateSpec positions = StateSpec.exact("source", "positions", "");
    Stream keys = graph.add(new Node.Read("Source", 0, positions, new Keyed(), null, 0), codec);
    Stream counts =
        graph.add(
            new Node.Transform(
                "Count",
                0,
                List.of(keys.keyedBy(() -> new RowKeys(ROW, new int[] {0}))),
                StateSpec.exact("counts", "counts", counterSchema),
                Counter::new),
            codec);
    graph.add(new Node.Write("Sink", 0, counts.forward(), "sink", new Staging()));
    return graph.build();
  }

  List<Long> output() {
    return published.values().stream().flatMap(List::stream).sorted().toList();
  }

  /** The output for so many records of each split, a multiple of the number of keys. */
  static List<Long> expected(long perSplit) {
    return LongStream.range(0, perSplit * SPLITS).boxed().toList();
  }

  private static byte[] encode(long number) {
    ByteWriter out = new ByteWriter();
    out.writeLong(number);
    return out.toArray();
  }

  private final class Keyed implements Source {
    @Override
    public boolean isBounded() {
      return true;
    }

    @Override
    public SplitEnumerator createEnumerator(int parallelism, byte[] restored) {
      return new SplitEnumerator() {
        @Override
        public List<Split> discover() {
          return IntStream.range(0, restored == null ? SPLITS : 0)
              .mapToObj(i -> new Split("split" + i, encode(0)))
              .toList();
        }

        @Override
        public Duration discoveryInterval() {
          return null;
        }

        @Override
        public byte[] snapshot() {
          return new byte[0];
        }
      };
    }

    @Override
    public SourceReader createReader(SubtaskContext context) {
      return split ->
          new SplitReader() {
            long next = ByteReader.of(split.position()).readLong();

            @Override
            public Batch poll() {
              RowBatchBuilder rows = new RowBatchBuilder(ROW);
              while (next < Math.min(perSplit, available.get()) && rows.size() < 700) {
                rows.addRow(Change.INSERT, List.of(next++ % KEYS));
              }
              read.addAndGet(rows.size());
              return rows.size() == 0 ? null : rows.build();
            }

            @Override
            public long nanosUntilReady() {
              return 5_000_000;
            }

            @Override
            public boolean isFinished() {
              return next == perSplit;
            }

            @Override
            public byte[] position() {
              return encode(next);
            }
          };
    }
  }

  private static final class Counter implements Operator {
    private final RowKeys extractor = new RowKeys(ROW, new int[] {0});
    private ValueTable counts;
    private RowEmitter out;

    @Override
    public void open(OperatorContext context) {
      counts = context.state().values("counts", 0);
      out = new RowEmitter(ROW, context.output());
    }

    @Override
    public void process(int input, Batch batch) {
      Keys keys = extractor.keys(batch);
      for (int row = 0; row < batch.size(); row++) {
        counts.seek(keys.get(row));
        counts.edit(Long.BYTES);
        long before = Words.getLong(counts.valueArray(), counts.valueOffset());
        Words.setLong(counts.valueArray(), counts.valueOffset(), before + 1);
        out.column(0).addLong(before * KEYS + ((RowBatch) batch).longs(0)[row]);
        out.endRow(Change.INSERT);
      }
      out.flush();
    }
  }

  private final class Staging implements Sink {
    @Override
    public SinkWriter createWriter(SinkContext context) {
      List<Long> rows = new ArrayList<>();
      return new SinkWriter() {
        @Override
        public void write(Batch batch) throws java.io.IOException {
          try {
            sinkGate.await();
          } catch (InterruptedException e) {
            throw new java.io.InterruptedIOException();
          }
          LongStream.of(((RowBatch) batch).longs(0)).limit(batch.size()).forEach(rows::add);
        }

        @Override
        public List<byte[]> stage() {
          long piece = pieceNumbers.incrementAndGet();
          staged.put(piece, List.copyOf(rows));
          rows.clear();
          return staged.get(piece).isEmpty() ? List.of() : List.of(encode(piece));
        }
      };
    }

    @Override
    public void publish(byte[] piece) throws java.io.IOException {
      if (failNextPublish || sinkIsDown) {
        failNextPublish = false;
        if (lacksClass) {
          throw new NoClassDefFoundError("a/Driver");
        }
        throw new java.io.IOException("the sink is down");
      }
      long number = ByteReader.of(piece).readLong();
      published.put(number, staged.get(number));
    }
  }
}
