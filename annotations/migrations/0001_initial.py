import annotations.models.webhooks
import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        ('accounts', '0001_initial'),
        ('claims', '0001_initial'),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name='Doubt',
            fields=[
                ('for_check', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, primary_key=True, related_name='doubt', serialize=False, to='claims.check')),
                ('final_label', models.CharField(blank=True, max_length=24)),
                ('final_caption', models.CharField(blank=True, max_length=14)),
                ('final_image_relation', models.CharField(blank=True, max_length=9)),
                ('given', models.CharField(max_length=14)),
                ('chance', models.FloatField()),
                ('likeliest', models.CharField(max_length=14)),
                ('kept', models.BooleanField(default=False)),
            ],
        ),
        migrations.CreateModel(
            name='Placement',
            fields=[
                ('for_check', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, primary_key=True, related_name='placement', serialize=False, to='claims.check')),
                ('split', models.CharField(choices=[('train', 'Train'), ('validation', 'Validation'), ('test', 'Test'), ('excluded', 'Excluded')], max_length=10)),
                ('keys', models.TextField()),
                ('pictures', models.PositiveSmallIntegerField()),
            ],
        ),
        migrations.CreateModel(
            name='TrainingPolicy',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('auto_train', models.BooleanField(default=True)),
                ('auto_promote', models.BooleanField(default=False)),
                ('labels_last_time', models.PositiveIntegerField(default=0)),
                ('front', models.JSONField(default=list)),
            ],
        ),
        migrations.CreateModel(
            name='Turn',
            fields=[
                ('user', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, primary_key=True, related_name='+', serialize=False, to=settings.AUTH_USER_MODEL)),
                ('served', models.PositiveIntegerField(default=0)),
            ],
        ),
        migrations.CreateModel(
            name='Webhook',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('url', models.URLField(max_length=2000)),
                ('events', models.JSONField()),
                ('secret', models.CharField(default=annotations.models.webhooks.new_secret, max_length=64)),
                ('paused', models.BooleanField(default=False)),
                ('failures', models.PositiveIntegerField(default=0)),
                ('delivered_at', models.DateTimeField(null=True)),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now)),
            ],
        ),
        migrations.CreateModel(
            name='Delivery',
            fields=[
                ('id', models.CharField(default=annotations.models.webhooks.new_message_id, max_length=36, primary_key=True, serialize=False)),
                ('body', models.TextField()),
                ('for_check', models.ForeignKey(null=True, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='claims.check')),
                ('job', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, related_name='delivery', to='claims.job')),
                ('webhook', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='deliveries', to='annotations.webhook')),
            ],
        ),
        migrations.CreateModel(
            name='Annotation',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('origin', models.CharField(choices=[('review', 'Review'), ('decision', 'Decision'), ('import', 'Import'), ('retraction', 'Retraction')], default='review', max_length=10)),
                ('label', models.CharField(blank=True, max_length=24)),
                ('image_relation', models.CharField(blank=True, max_length=9)),
                ('caption', models.CharField(blank=True, max_length=14)),
                ('note', models.TextField(blank=True)),
                ('marks', models.JSONField(default=list)),
                ('is_answer', models.BooleanField(default=True)),
                ('predicted_label', models.CharField(blank=True, max_length=24)),
                ('confidence', models.FloatField(null=True)),
                ('saw_prediction', models.BooleanField(default=False)),
                ('saw_answers', models.BooleanField(default=False)),
                ('blind_sample', models.BooleanField(default=False)),
                ('seconds', models.FloatField(null=True)),
                ('request_key', models.CharField(blank=True, max_length=64)),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('author', models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='annotations', to=settings.AUTH_USER_MODEL)),
                ('for_check', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='annotations', to='claims.check')),
                ('imported_from', models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='annotations', to='claims.import')),
                ('prediction', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to='claims.prediction')),
                ('retracts', models.OneToOneField(null=True, on_delete=django.db.models.deletion.CASCADE, related_name='retraction', to='annotations.annotation')),
            ],
            options={
                'indexes': [models.Index(models.F('created_at'), condition=models.Q(('author__isnull', False)), name='reviews_by_time')],
                'constraints': [models.CheckConstraint(condition=models.Q(('label__in', ['', 'Support_Multimodal', 'Support_Text', 'Insufficient_Multimodal', 'Insufficient_Text', 'Refute'])), name='annotation_label_is_known'), models.CheckConstraint(condition=models.Q(('author__isnull', False), ('origin__in', ['import', 'retraction']), _connector='OR'), name='review_has_an_author')],
            },
        ),
        migrations.CreateModel(
            name='Export',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.CharField(blank=True, max_length=80)),
                ('format', models.CharField(max_length=16)),
                ('options', models.JSONField(default=dict)),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('file', models.CharField(blank=True, max_length=200)),
                ('size', models.BigIntegerField(null=True)),
                ('sha256', models.CharField(blank=True, max_length=64)),
                ('rows', models.PositiveIntegerField(null=True)),
                ('withdrawn', models.CharField(blank=True, max_length=200)),
                ('checks', models.ManyToManyField(related_name='exports', to='claims.check')),
                ('created_by', models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('job', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to='claims.job')),
            ],
            options={
                'constraints': [models.UniqueConstraint(models.F('name'), condition=models.Q(('name', ''), _negated=True), name='dataset_name_is_used_once')],
            },
        ),
        migrations.CreateModel(
            name='Exposure',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('kind', models.CharField(choices=[('prediction', 'Prediction'), ('answers', 'Answers')], max_length=10)),
                ('for_check', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='claims.check')),
                ('user', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='+', to=settings.AUTH_USER_MODEL)),
            ],
            options={
                'constraints': [models.UniqueConstraint(models.F('for_check'), models.F('user'), models.F('kind'), name='exposure_is_recorded_once')],
            },
        ),
        migrations.CreateModel(
            name='Skip',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('for_check', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='claims.check')),
                ('user', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='+', to=settings.AUTH_USER_MODEL)),
            ],
            options={
                'constraints': [models.UniqueConstraint(models.F('for_check'), models.F('user'), name='skip_is_recorded_once')],
            },
        ),
    ]
