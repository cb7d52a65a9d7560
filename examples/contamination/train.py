"""Fine-tunes a model on the file that `mizan export sft` wrote.

usage: train.py --model NAME --data FILE --output_dir FOLDER [any flag of TRL's SFTConfig]

The defaults are those of the RustMizan paper's Appendix G, on one device.
"""

from datasets import load_dataset
from trl import SFTConfig, SFTTrainer, TrlParser

parser = TrlParser(SFTConfig)
parser.add_argument("--model", required=True)
parser.add_argument("--data", required=True)
parser.add_argument("--top_layers", type=int, help="train only so many of the last layers (default: all weights)")
parser.set_defaults(
    num_train_epochs=10,
    learning_rate=1e-5,
    lr_scheduler_type="cosine",
    warmup_steps=0.1,  # a share of all steps
    per_device_train_batch_size=1,
    gradient_accumulation_steps=8,
    max_length=None,  # TRL would cut each chat at 1,024 tokens, and the answer comes last
    logging_strategy="epoch",
    save_strategy="epoch",
    save_only_model=True,
    save_total_limit=4,
    report_to="none",
)
config, inputs = parser.parse_args_into_dataclasses()

chats = load_dataset("json", data_files=inputs.data, split="train")
# TRL reads the chats as they are too, but then spends most of the loss on predicting the source.
chats = chats.map(
    lambda chat: {"prompt": chat["messages"][:-1], "completion": chat["messages"][-1:]},
    remove_columns="messages",
)
trainer = SFTTrainer(model=inputs.model, args=config, train_dataset=chats)
if inputs.top_layers:
    trainer.model.requires_grad_(False)
    trainer.model.model.layers[-inputs.top_layers :].requires_grad_(True)
trainer.train()
trainer.model.config.use_cache = True  # training turns it off, and serving needs it
trainer.save_model()
