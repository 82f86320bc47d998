// Package pipeline is the executor's scheduler, and the interfaces that its operators are written to.
//
// The problem is to use all cores for one statement, and yet to give its rows in order, to stop as soon as no more are
// wanted, and to hold no goroutine while a client is slow.
//
// A plan becomes pipelines. Each begins at a Source, such as a scan or a finished sort, whose rows are cut into
// numbered morsels. A Worker takes the next morsel and passes its batches through its own copy of each Operator.
// There is no pool and no queue of tasks: the caller's goroutine is the first worker, a pipeline of one morsel starts
// no other, and Go's scheduler shares the cores among statements. A pipeline ends in one of two ways:
//
//   - Scope.Drain feeds a sink, such as a hash table, on all cores and in no order;
//   - a Cursor reads the morsels in order, while helper goroutines read ahead into a queue for each morsel.
//
// # Invariants
//
//  1. Advance and Rewind are called by one goroutine, and only while no worker is reading the source. So what they set
//     up, such as a join's table, is read without a lock.
//  2. One goroutine at a time has a worker's ID in a pipeline, so a PerWorker value needs no lock either.
//  3. Each worker takes morsels in ascending order. The order of the rows is that of the waves, then of the morsels,
//     then of the batches, however many workers there are.
//  4. A batch belongs to its Reader, and is good until that reader's next call. Whoever keeps rows copies them.
//  5. A helper never waits for its reader. When the queues are full its goroutine ends, and a new one later resumes
//     the morsel. The helper of the morsel being read may always fill an empty queue, so the reader cannot starve.
//  6. Every loop over batches calls Run.Check, and every goroutine runs under Run.Protect. So a cancel is seen within
//     a batch, and a panic ends only its statement.
//  7. In Drain an error halts the other workers. Under a Cursor it waits in its morsel's queue behind the rows before
//     it, so a LIMIT that stops short of it succeeds.
//  8. Run.Close waits for the helpers before it frees memory and files.
//
// # Lock order
//
// Two locks in package executor are held while a whole pipeline runs: the sync.Once of an uncorrelated subquery, and
// the mutex of a WITH query's rows. They nest as the queries do, from a reader to what it reads, so they form no cycle.
//
// The others come after those two, and no operator runs under them:
//
//   - readAhead.mu guards one cursor's queues. A helper drops it to read a batch, and the reader drops it to wait.
//   - Run.StorageMu orders the calls to the statement's storage. Storage's own locks come after it.
//   - A join's unknownIndexes.mu guards the indexes that NOT IN builds on demand.
//   - The locks of spill files, whose order is in package spill.
package pipeline
